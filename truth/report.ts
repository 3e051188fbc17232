import { addCount, type Count, type Finding, noCount, type Verdict } from './judges/tally.ts';
import type { Played } from './play/play-day.ts';

const MOST_UNKNOWN_SHARE = 0.05;

export interface SeededFinding extends Finding {
  /** None for steps that were given. */
  seed?: number;
}

const total = (counts: Record<Verdict, number>): number => Object.values(counts).reduce((sum, count) => sum + count);

/** The sums of a whole run, for the kinds of statement that begin with one of `only`. */
export class Report {
  private readonly counts = new Map<string, Count>();
  private readonly shortest = new Map<string, SeededFinding>();
  private readonly own = { files: 0, unknown: 0 };
  private readonly conversations = new Map<string, number>();
  private readonly plants = { caught: [] as string[], missed: [] as string[] };
  private steps = 0;
  private slowHooks = 0;

  constructor(private readonly only: string[]) {}

  /** For each kind the one with the fewest steps, the shortest first. */
  get findings(): SeededFinding[] {
    return [...this.shortest.values()].sort((a, b) => a.steps.length - b.steps.length);
  }

  get passes(): boolean {
    const { shortest, own, plants } = this;
    return shortest.size === 0 && own.unknown <= MOST_UNKNOWN_SHARE * own.files && plants.missed.length === 0;
  }

  add({ tally, steps, clients, overlapped, slowHooks }: Played, seed?: number): void {
    this.steps += steps.length;
    this.slowHooks += slowHooks;
    for (const client of clients) this.conversations.set(client, (this.conversations.get(client) ?? 0) + 1);
    for (const [kind, count] of tally.counts) {
      if (this.covers(kind)) this.counts.set(kind, addCount(this.counts.get(kind) ?? noCount(), count));
    }
    for (const finding of tally.findings) this.keep({ ...finding, seed });
    for (const unknown of overlapped ? [] : tally.ownChanges.values()) {
      this.own.files++;
      this.own.unknown += Number(unknown);
    }
  }

  addPlant(name: string, caught: boolean): void {
    this.plants[caught ? 'caught' : 'missed'].push(name);
  }

  keep(finding: SeededFinding): void {
    const known = this.shortest.get(finding.kind);
    if (this.covers(finding.kind) && finding.steps.length < (known?.steps.length ?? Infinity))
      this.shortest.set(finding.kind, finding);
  }

  print(replayOptions: string): void {
    for (const { kind, message, seed, steps } of this.findings) {
      console.log(`\nFALSE ${kind}${seed === undefined ? '' : ` (seed ${seed})`}: ${message}`);
      console.log(`  npm run test:truth --${replayOptions} --replay '${steps.join('; ')}'`);
    }
    const row = (name: string, cells: (string | number)[]): void =>
      console.log(name.padEnd(34) + cells.map((cell) => String(cell).padStart(11)).join(''));
    console.log();
    row('Kind', ['statements', 'distinct', 'false', 'distinct', 'unknown']);
    for (const [kind, { all, distinct }] of [...this.counts].sort(([a], [b]) => a.localeCompare(b))) {
      row(kind, [total(all), total(distinct), all.false, distinct.false, all.unknown]);
    }
    const { all, distinct } = [...this.counts.values()].reduce(addCount, noCount());
    const { files, unknown } = this.own;
    console.log(
      `\n${all.false} false statements in ${total(all)}; of distinct ones, ${distinct.false} in ${total(distinct)}.`,
    );
    console.log(
      `${all.unknowable} more (${distinct.unknowable} distinct) took another's edit during an agent's call for the agent's, which no evidence could prevent.`,
    );
    const share = files > 0 ? ` (${((100 * unknown) / files).toFixed(1)}%; at most ${100 * MOST_UNKNOWN_SHARE}%)` : '';
    console.log(`${unknown} of ${files} own files were unknown on days without overlapping calls${share}.`);
    if (this.slowHooks > 0)
      console.log(`${this.slowHooks} hooks took over a second, and the status after them was not judged.`);
    const { caught, missed } = this.plants;
    if (caught.length > 0) console.log(`Planted faults that were caught: ${caught.join(', ')}.`);
    if (missed.length > 0) console.log(`Planted faults that were MISSED: ${missed.join(', ')}.`);
    const fleet = [...this.conversations].map(([client, count]) => `${client} ${count}`).sort();
    console.log(`Conversations: ${fleet.join(', ') || 'none'}.`);
    console.log(`${this.steps} steps in ${Math.round(process.uptime())} s.`);
  }

  private covers(kind: string): boolean {
    return this.only.length === 0 || this.only.some((start) => kind.startsWith(start));
  }
}
