import { thousands } from './amounts.ts';

const BAR_CELLS = 24;
const REDRAW_MS = 100;
/** A log file gets a line now and then, not a moving bar. */
const LINE_EVERY_MS = 5000;

const span = (seconds: number): string =>
  seconds < 120 ? `${Math.ceil(seconds)} s` : `${Math.round(seconds / 60)} min`;

export function progressLine(label: string, done: number, total: number, perSecond: number): string {
  const share = total > 0 ? Math.min(1, done / total) : 1;
  const bar = '#'.repeat(Math.floor(share * BAR_CELLS)).padEnd(BAR_CELLS, '-');
  const pace = perSecond > 0 ? `, ${thousands(perSecond)}/s, ${span(Math.max(0, total - done) / perSecond)} left` : '';
  return `${label} [${bar}] ${Math.floor(share * 100)}% of ${thousands(total)}${pace}`;
}

export interface ProgressBar {
  update(done: number, total: number): void;
  /** Clears the line for other output; the next update draws it again. */
  clear(): void;
}

/** Shows on stderr how many events `work` has done, how fast, and how long it has left. */
export async function withProgressBar<Result>(
  label: string,
  work: (bar: ProgressBar) => Promise<Result>,
): Promise<Result> {
  const { stderr } = process;
  const moves = stderr.isTTY && process.env.TERM !== 'dumb';
  let first: { done: number; at: number } | undefined;
  let drawnAt = Date.now();
  let ended = false;

  const clear = (): void => void (moves && stderr.write('\r\x1b[K'));
  function update(done: number, total: number): void {
    const at = Date.now();
    // Work that resumes has a head start, which is no part of its rate.
    if (!first || done < first.done) first = { done, at };
    if (ended || at - drawnAt < (moves ? REDRAW_MS : LINE_EVERY_MS)) return;
    drawnAt = at;
    const line = progressLine(label, done, total, ((done - first.done) * 1000) / Math.max(1, at - first.at));
    stderr.write(moves ? `\r${line.slice(0, (stderr.columns || 80) - 1)}\x1b[K` : `${line}\n`);
  }

  try {
    return await work({ update, clear });
  } finally {
    ended = true;
    clear();
  }
}
