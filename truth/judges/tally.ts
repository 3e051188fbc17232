import type { Change } from '../oracle/facts.ts';

/**
 * `unknown` is Muster saying that it cannot tell. `unknowable` is a statement that is untrue, where no evidence could
 * have shown that; it is reported by itself.
 */
export type Verdict = 'true' | 'unknown' | 'unknowable' | 'false';

const BEST_FIRST: Verdict[] = ['true', 'unknown', 'unknowable', 'false'];

export const verdictOf = (holds: boolean | undefined): Verdict => (holds ? 'true' : 'false');

/** A statement about an observation is as good as it is at the best of the moments that it may speak of. */
export const bestOf = (verdicts: Verdict[]): Verdict =>
  BEST_FIRST.find((verdict) => verdicts.includes(verdict)) ?? 'false';

/** One assertion about one thing. */
interface Statement {
  kind: string;
  /** The file, act or checkout that it is about, if not the agent itself. */
  about?: string;
  said: unknown;
  verdict: Verdict;
  /** What is really so, in words. */
  truth: string;
}

/** Takes the statements about one agent. */
export type Note = (statement: Statement) => void;

export interface Finding {
  kind: string;
  message: string;
  /** Up to the one after which it was said. */
  steps: string[];
}

export interface Count {
  all: Record<Verdict, number>;
  /** A statement is distinct where its subject's last one said something else, or had another verdict. */
  distinct: Record<Verdict, number>;
}

export const noCount = (): Count => ({
  all: { true: 0, unknown: 0, unknowable: 0, false: 0 },
  distinct: { true: 0, unknown: 0, unknowable: 0, false: 0 },
});

export function addCount(sum: Count, count: Count): Count {
  for (const part of ['all', 'distinct'] as const)
    for (const verdict of BEST_FIRST) sum[part][verdict] += count[part][verdict];
  return sum;
}

/** The statements of one day. */
export class Tally {
  readonly counts = new Map<string, Count>();
  readonly findings: Finding[] = [];
  /** Agents' own changes that a status could have shown, and whether any status left one unknown. */
  readonly ownChanges = new Map<Change, boolean>();
  private readonly last = new Map<string, string>();

  constructor(private readonly steps: string[]) {}

  about(agent: string): Note {
    return ({ kind, about, said, verdict, truth }) => {
      const count = this.counts.get(kind) ?? noCount();
      this.counts.set(kind, count);
      count.all[verdict]++;
      const subject = [agent, about].filter(Boolean).join(', ');
      const saying = `${verdict} ${said}`;
      if (this.last.get(`${kind} ${subject}`) === saying) return;
      this.last.set(`${kind} ${subject}`, saying);
      count.distinct[verdict]++;
      if (verdict === 'false')
        this.findings.push({ kind, message: `${subject}: said ${said}, but ${truth}`, steps: [...this.steps] });
    };
  }

  noteOwnChange(change: Change, unknown: boolean): void {
    this.ownChanges.set(change, unknown || this.ownChanges.get(change) === true);
  }
}
