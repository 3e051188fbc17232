import { bytesOf, fitLeading, jsonBytes, sum } from '../budget/bytes.ts';
import { type Detail, LADDER } from '../replies/rungs.ts';
import { isStuck, type Judged } from '../team/team.ts';
import type { Entry } from './entry.ts';
import { fitFlagged } from './flagged.ts';
import type { Fitted, Frame } from './frame.ts';
import { LINES_RULES_BYTES } from './legend.ts';
import type { Selection } from './selection.ts';

/** Some clients cut a result at 256 lines, and each entry takes one. */
const MOST_ENTRIES = 240;
/** The comma and newline before an entry. */
const JOINT = 2;
const LEAST_HEAD_BYTES = 80;
/** What the shortest line takes beside its name and activity. */
const LEAST_LINE_BYTES = 22;
/** Acts single out an agent for an entry only while few have any. Its line and `flaggedAgents` tell of them anyway. */
const FEW_WITH_ACTS = 10;

interface Fit extends Fitted {
  /** The rung of each entry that ships; `bare` where only its name fits. */
  rungs: (Detail | 'bare')[];
}

export type SizeOf = (entry: Entry, detail: Detail) => number;

/** The agents that could get an entry or a line, judged from the least that each takes. Only their cards are fetched. */
interface Candidates {
  members: Judged[];
  /** Whether all that remain might get an entry. */
  mayAllFit: boolean;
}

/** Names outrank entries, unless the call is narrowed; even then, the names of those that match are most of the answer. */
function namesFirst({ narrowed, filtered, roster, query }: Selection): number {
  if (!narrowed) return roster.bytes;
  return Math.max(roster.leastBytes, roster.fit(query.budget / (filtered ? 4 : 10)).bytes);
}

export function candidatesOf(selection: Selection, frame: Frame): Candidates {
  const { remaining, query, narrowed, offersLines } = selection;
  const asLines = query.detail === 'line';
  const room = query.budget - frame.bytes(asLines ? 'lines' : 'entries', true) - namesFirst(selection);
  const leastLine = ({ name, verdict }: Judged): number => name.length + verdict.activity.length + LEAST_LINE_BYTES;
  const leastEntry = ({ pulse }: Judged): number => LEAST_HEAD_BYTES + (pulse?.summaryBytes ?? 0);
  const { count } = fitLeading(remaining, room, asLines ? leastLine : leastEntry);
  const entries = Math.min(MOST_ENTRIES, Math.max(count, narrowed ? 1 : 0));
  const lines = offersLines && entries > 0 ? fitLeading(remaining, room, leastLine).count : 0;
  return { members: remaining.slice(0, Math.max(entries, lines)), mayAllFit: entries >= remaining.length };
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

/** How many of these, which are in attention order, deserve an entry where a line would do for the others. */
function countNeedingAttention(members: Judged[]): number {
  const stuck = members.filter(isStuck).length;
  const withActs = members.slice(stuck).filter(({ pulse }) => pulse?.violations || pulse?.irreversibleActs).length;
  return stuck + (withActs <= FEW_WITH_ACTS ? withActs : 0);
}

/** What follows the first entry. */
interface Rest {
  further: number;
  lines?: string[];
  bytes: number;
}

const lineBytes = (line: string): number => jsonBytes(line) + 1;

/** Decides what a status reply holds. It adds up known sizes and serialises nothing by trial. */
export class StatusFitter {
  private readonly ladder: Detail[];
  private readonly lowest: Detail;
  private readonly contents: Fitted['contents'];
  private readonly reservedForNames: number;

  constructor(
    private readonly selection: Selection,
    private readonly frame: Frame,
    private readonly entries: Entry[],
    private readonly sizeOf: SizeOf,
  ) {
    const { detail = 'full' } = selection.query;
    this.ladder = detail === 'line' ? ['line'] : LADDER.slice(0, LADDER.indexOf(detail) + 1);
    this.lowest = this.ladder[0] as Detail;
    this.contents = detail === 'line' ? 'lines' : 'entries';
    this.reservedForNames = namesFirst(selection);
  }

  fit(mayAllFit: boolean): Fit {
    return (mayAllFit ? this.everyone() : undefined) ?? this.some() ?? this.least();
  }

  /** An entry for each, at the richest rung that fits them all. */
  private everyone(): Fit | undefined {
    const { entries, ladder, sizeOf } = this;
    if (entries.length === 0) return undefined;
    const flagged = fitFlagged(this.selection.flaggedAgents, Infinity);
    const room = this.room(this.contents, entries.length) - flagged.bytes;
    const totalAt = (rung: Detail): number => sum(entries.map((entry) => sizeOf(entry, rung) + JOINT));
    const level = ladder.findLast((rung) => totalAt(rung) <= room - this.reservedForNames);
    if (!level) return undefined;
    const left = room - totalAt(level);
    const names = this.fitNames(left);
    return this.finish({
      contents: this.contents,
      detailLevel: level,
      names: names.count,
      flaggedAgents: flagged.names,
      rungs: lift(entries, level, ladder, left - names.bytes, sizeOf),
    });
  }

  /** After the names, the room goes to the first entry, the flagged, the lines, and further entries. */
  private some(): Fit | undefined {
    const { remaining, flaggedAgents, offersLines } = this.selection;
    if (this.entries.length === 0 || remaining.length < 2) return undefined;
    const afterFirst = this.room(this.contents, 0) - this.reservedForNames - this.entryBytes(0);
    if (afterFirst < 0) return undefined;
    const flagged = fitFlagged(flaggedAgents, afterFirst);
    const room = afterFirst - flagged.bytes;
    const rest = offersLines ? this.linesThenEntries(room) : this.furtherEntries(Infinity, room);
    return this.finish({
      contents: this.contents,
      detailLevel: this.lowest,
      names: this.fitNames(this.reservedForNames + room - rest.bytes).count,
      flaggedAgents: flagged.names,
      lines: rest.lines,
      rungs: Array(1 + rest.further).fill(this.lowest),
    });
  }

  /** Titles stay on the lines only if that costs no agent its line, and none that needs attention its entry. */
  private linesThenEntries(room: number): Rest {
    const { remaining } = this.selection;
    const others = this.entries.slice(1);
    const wanted = Math.max(0, countNeedingAttention(remaining) - 1);
    const withLines = (lines: string[]): Rest => {
      const costs = lines.map(lineBytes);
      const fit = fitLeading(costs, room - LINES_RULES_BYTES, (cost) => cost);
      const spent = fit.count === 0 ? 0 : fit.bytes + LINES_RULES_BYTES;
      const { further, bytes } = this.furtherEntries(
        fit.count === remaining.length - 1 ? wanted : 0,
        room - spent,
        costs,
      );
      return { further, lines: lines.slice(further, fit.count), bytes: spent + bytes };
    };
    if (this.entries.length === remaining.length) {
      const titled = withLines(others.map((entry) => entry.line()));
      const isWhole = titled.further + (titled.lines?.length ?? 0) === others.length;
      if (isWhole && titled.further >= Math.min(wanted, others.length - 1)) return titled;
    }
    return withLines(others.map((entry) => entry.untitledLine()));
  }

  /** `freed` is what each gives back by leaving the lines. The last that remains never gets one: all would then fit. */
  private furtherEntries(most: number, room: number, freed: number[] = []): Rest {
    const end = Math.min(1 + most, MOST_ENTRIES, this.selection.remaining.length - 1);
    const { count, bytes } = fitLeading(
      this.entries.slice(1, end),
      room,
      (_, index) => this.entryBytes(index + 1) - (freed[index] ?? 0),
    );
    return { further: count, bytes };
  }

  /** Names alone. A narrowed call still ships its first entry, at the cost of names and, at worst, of all but its own. */
  private least(): Fit {
    const { narrowed, roster } = this.selection;
    const { contents, lowest } = this;
    const [first] = this.entries;
    if (!narrowed || !first) return this.namesIn(this.room('names', 0), 'names', []);
    const left = this.room(contents, 1) - this.sizeOf(first, lowest) - JOINT;
    if (left >= roster.leastBytes) return this.namesIn(left, contents, [lowest]);
    return this.namesIn(this.room('names', 1) - bytesOf(first.bare()) - JOINT, 'names', ['bare']);
  }

  private namesIn(room: number, contents: Fit['contents'], rungs: Fit['rungs']): Fit {
    const names = this.fitNames(room);
    const flagged = fitFlagged(this.selection.flaggedAgents, room - names.bytes);
    return this.finish({ contents, detailLevel: this.lowest, names: names.count, flaggedAgents: flagged.names, rungs });
  }

  /** At the lowest rung, with what it adds to the cursor. */
  private entryBytes(index: number): number {
    const { cursorBytes } = this.selection;
    return this.sizeOf(this.entries[index] as Entry, this.lowest) + JOINT + cursorBytes(index + 1) - cursorBytes(index);
  }

  /** What the frame and the cursor leave, in a reply of `shown` entries. */
  private room(contents: Fitted['contents'], shown: number): number {
    const { query, remaining, cursorBytes } = this.selection;
    const complete = shown === remaining.length;
    return query.budget - this.frame.bytes(contents, complete) - (complete ? 0 : cursorBytes(shown));
  }

  private fitNames(room: number): { count: number; bytes: number } {
    const { roster, narrowed, query } = this.selection;
    return roster.fit(narrowed ? Math.min(room, Math.max(roster.leastBytes, query.budget / 4)) : room);
  }

  private finish(fit: Omit<Fit, 'entries' | 'nextCursor'>): Fit {
    const { remaining, nextCursor } = this.selection;
    const entries = fit.rungs.length;
    // The spread comes last for the reason given at `amend`.
    return {
      entries,
      nextCursor: entries < remaining.length ? nextCursor(remaining.slice(0, entries)) : undefined,
      ...fit,
    };
  }
}
