import { Refusal } from '@muster/domain';

/** Bounds the cursor, which a model must copy. */
const MOST_RANGES = 16;
const CURSOR = /^([as])(\w*)\.((?:[0-9a-z]{1,10}-[0-9a-z]{1,10}(?:_|$))*)$/;

type Range = [first: number, last: number];
interface Pageable {
  seq: number;
}

const bySeq = (one: Pageable, other: Pageable): number => one.seq - other.seq;

/**
 * A walk over a team whose attention order changes between pages. The cursor lists who has been shown, as ranges of
 * registration order, so nobody is skipped. Once those would make it too long, the walk goes on in registration
 * order, where a few may be shown twice.
 */
export class Walk {
  private readonly shown: Range[] = [];
  private readonly steady: boolean = false;
  /** What the first page's caller asked for, so that the cursor alone continues it. */
  readonly query: string = '';

  constructor(cursor?: string) {
    if (cursor === undefined) return;
    const [, mode, query = '', ranges = ''] = (cursor.length < 500 && CURSOR.exec(cursor)) || [];
    const spans = ranges.split('_').filter(Boolean);
    if (!mode || spans.length > MOST_RANGES) {
      throw new Refusal(
        'invalid_cursor',
        'cursor is not one that this tool gave; pass nextCursor unchanged, or leave it out to start again.',
      );
    }
    this.steady = mode === 's';
    this.query = query;
    let end = 0;
    for (const span of spans) {
      const [gap = 0, length = 0] = span.split('-').map((digits) => Number.parseInt(digits, 36));
      this.shown.push([end + gap, end + gap + length]);
      end += gap + length;
    }
  }

  private covers(seq: number): boolean {
    return this.shown.some(([first, last]) => first <= seq && seq <= last);
  }

  /** Those of `wanted`, given in attention order, that are still to be shown, in the order to show them. */
  remaining<Item extends Pageable>(wanted: Item[]): Item[] {
    const left = this.shown.length === 0 ? wanted : wanted.filter((item) => !this.covers(item.seq));
    return this.steady ? left.toSorted(bySeq) : left;
  }

  /** The most that `nextCursor` takes, key and all, after `count` more are shown. */
  cursorBytes(count: number, greatestSeq: number, query: string): number {
    const ranges = Math.min(MOST_RANGES, this.shown.length + count);
    return ',"nextCursor":"a."'.length + query.length + ranges * 2 * (greatestSeq.toString(36).length + 1);
  }

  next(wanted: Pageable[], shownNow: Pageable[], query: string): string {
    const now = new Set(shownNow.map(({ seq }) => seq));
    let ranges: Range[] = [];
    let open: Range | undefined;
    // Attention order is a few runs of registration order, which this sort only has to merge.
    for (const { seq } of wanted.toSorted(bySeq)) {
      if (!now.has(seq) && !this.covers(seq)) open = undefined;
      else if (open) open[1] = seq;
      else {
        open = [seq, seq];
        ranges.push(open);
      }
    }
    const steady = this.steady || ranges.length > MOST_RANGES;
    ranges = ranges.slice(0, MOST_RANGES);
    const spans = ranges.map(
      ([first, last], index) =>
        `${(first - (ranges[index - 1]?.[1] ?? 0)).toString(36)}-${(last - first).toString(36)}`,
    );
    return `${steady ? 's' : 'a'}${query}.${spans.join('_')}`;
  }
}

export const greatestSeq = (items: Pageable[]): number => items.reduce((most, { seq }) => Math.max(most, seq), 0);
