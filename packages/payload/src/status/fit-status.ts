import { bytesOf, fitLeading, sum } from '../budget/bytes.ts';
import { type Detail, LADDER } from '../replies/rungs.ts';
import type { Judged } from '../team/team.ts';
import type { Entry } from './entry.ts';
import type { Fitted, Frame } from './frame.ts';
import type { Selection } from './selection.ts';

/** Some clients cut a result at 256 lines, and each entry takes one. */
export const MOST_ENTRIES = 240;
/** The comma and newline before an entry. */
const JOINT = 2;
const LEAST_HEAD_BYTES = 80;
const LEAST_LINE_BYTES = 35;

export interface Fit extends Fitted {
  /** The rung of each entry that ships; `bare` where only its name fits. */
  rungs: (Detail | 'bare')[];
}

export type SizeOf = (entry: Entry, detail: Detail) => number;

/** Names outrank entries, unless the call is narrowed; even then, the names of those that match are most of the answer. */
function namesFirst({ narrowed, filtered, roster, query }: Selection): number {
  if (!narrowed) return roster.bytes;
  return Math.max(roster.leastBytes, roster.fit(query.budget / (filtered ? 4 : 10)).bytes);
}

/** The agents that could get an entry, judged from the least that each takes. Only their cards are fetched. */
export function candidatesOf(selection: Selection, frame: Frame): Judged[] {
  const { remaining, query, narrowed } = selection;
  const asLines = query.detail === 'line';
  const room = query.budget - frame.bytes(asLines ? 'lines' : 'entries', true) - namesFirst(selection);
  const { count } = fitLeading(remaining, room, ({ pulse }) =>
    asLines ? LEAST_LINE_BYTES : LEAST_HEAD_BYTES + (pulse?.summaryBytes ?? 0),
  );
  return remaining.slice(0, Math.min(MOST_ENTRIES, Math.max(count, narrowed ? 1 : 0)));
}

/** Raises entries in attention order, each as far as the spare bytes allow. */
function lift(entries: Entry[], level: Detail, ladder: Detail[], spare: number, sizeOf: SizeOf): Detail[] {
  const richer = ladder.slice(ladder.indexOf(level) + 1).reverse();
  let left = spare;
  return entries.map((entry) => {
    const base = sizeOf(entry, level);
    const rung = richer.find((each) => sizeOf(entry, each) - base <= left) ?? level;
    left -= sizeOf(entry, rung) - base;
    return rung;
  });
}

/** Decides how many names and entries ship, and at which rungs. It adds up known sizes and serialises nothing by trial. */
export function fitStatus(selection: Selection, frame: Frame, entries: Entry[], sizeOf: SizeOf): Fit {
  const { query, roster, remaining, narrowed } = selection;
  const { budget, detail = 'full' } = query;
  const ladder: Detail[] = detail === 'line' ? ['line'] : LADDER.slice(0, LADDER.indexOf(detail) + 1);
  const lowest = ladder[0] as Detail;
  const contents = detail === 'line' ? 'lines' : 'entries';
  const reserved = namesFirst(selection);
  const fitNames = (room: number): { count: number; bytes: number } =>
    roster.fit(narrowed ? Math.min(room, Math.max(roster.leastBytes, budget / 4)) : room);
  const partRoom = (kind: Fitted['contents'], shown: number): number =>
    budget -
    frame.bytes(kind, shown === remaining.length) -
    (shown < remaining.length ? selection.cursorBytes(shown) : 0);
  const finish = (fit: Omit<Fit, 'entries' | 'nextCursor'>): Fit => {
    const shown = fit.rungs.length;
    return {
      ...fit,
      entries: shown,
      nextCursor: shown < remaining.length ? selection.nextCursor(remaining.slice(0, shown)) : undefined,
    };
  };

  if (entries.length > 0 && entries.length === remaining.length) {
    const room = partRoom(contents, entries.length);
    const totalAt = (rung: Detail): number => sum(entries.map((entry) => sizeOf(entry, rung) + JOINT));
    const level = ladder.findLast((rung) => totalAt(rung) <= room - reserved);
    if (level) {
      const left = room - totalAt(level);
      const names = fitNames(left);
      return finish({
        contents,
        detailLevel: level,
        names: names.count,
        rungs: lift(entries, level, ladder, left - names.bytes, sizeOf),
      });
    }
  }

  const cursorGrowth = (index: number): number => selection.cursorBytes(index + 1) - selection.cursorBytes(index);
  const some = fitLeading(
    entries.slice(0, remaining.length - 1),
    partRoom(contents, 0) - reserved,
    (entry, index) => sizeOf(entry, lowest) + JOINT + cursorGrowth(index),
  );
  if (some.count > 0) {
    const names = fitNames(partRoom(contents, 0) - some.bytes).count;
    return finish({ contents, detailLevel: lowest, names, rungs: Array(some.count).fill(lowest) });
  }

  const [first] = entries;
  if (!narrowed || !first)
    return finish({ contents: 'names', detailLevel: lowest, names: fitNames(partRoom('names', 0)).count, rungs: [] });

  // A narrowed call always ships its first entry, at the cost of names and, at worst, of all but that agent's own.
  const left = partRoom(contents, 1) - sizeOf(first, lowest) - JOINT;
  if (left >= roster.leastBytes)
    return finish({ contents, detailLevel: lowest, names: fitNames(left).count, rungs: [lowest] });
  const names = fitNames(partRoom('names', 1) - bytesOf(first.bare()) - JOINT).count;
  return finish({ contents: 'names', detailLevel: lowest, names, rungs: ['bare'] });
}
