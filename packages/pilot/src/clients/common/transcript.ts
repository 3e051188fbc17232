import { closeSync, openSync, readSync, statSync } from 'node:fs';

export interface Stretch {
  lines: string[];
  /** Where the next read starts: after the last whole line. */
  end: number;
}

/** The lines written after `offset`, as far as the last `maxBytes` hold them. A missing transcript has none. */
export function linesSince(file: string | undefined, offset: number, maxBytes: number): Stretch {
  try {
    const stats = statSync(file ?? '');
    if (!stats.isFile() || stats.size <= offset) return { lines: [], end: stats.size };
    const start = Math.max(offset, stats.size - maxBytes);
    const buffer = Buffer.allocUnsafe(stats.size - start);
    const handle = openSync(file ?? '', 'r');
    const whole = buffer.subarray(0, readSync(handle, buffer, 0, buffer.length, start)).lastIndexOf('\n') + 1;
    closeSync(handle);
    return { lines: buffer.toString('utf8', 0, whole).split('\n'), end: start + whole };
  } catch {
    return { lines: [], end: offset };
  }
}

/** Parses only lines that show `marker`. Neither client promises this format, so one that fails is passed over. */
export function entriesWith<Entry>(lines: string[], marker: (line: string) => boolean): Entry[] {
  return lines.filter(marker).flatMap((line) => {
    try {
      return JSON.parse(line) ?? [];
    } catch {
      return [];
    }
  });
}
