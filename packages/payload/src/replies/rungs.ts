import { KEPT } from '@muster/domain';

/** The ladder, poorest first. `line` lies below it and is only given when asked for. */
export const LADDER = ['summary', 'terse', 'brief', 'trimmed', 'full'] as const;
export type Rung = (typeof LADDER)[number];
export const DETAILS = ['line', ...LADDER] as const;
export type Detail = (typeof DETAILS)[number];

/** The rungs that are stored with a section; `summary` is stored with the agent's narrow row. */
export const RICH_RUNGS = ['terse', 'brief', 'trimmed', 'full'] as const;
export type RichRung = (typeof RICH_RUNGS)[number];

/** How many items each list holds, how many bytes prose gets, and whether the lesser fields come along. */
export interface Shape {
  runs: number;
  work: number;
  acts: number;
  files: number;
  prose: number;
  repoDetail: boolean;
  particulars: boolean;
}

export const SHAPES: Record<Rung, Shape> = {
  summary: { runs: 0, work: 0, acts: 0, files: 0, prose: 64, repoDetail: false, particulars: false },
  terse: { runs: 0, work: 0, acts: 1, files: 0, prose: 64, repoDetail: true, particulars: false },
  brief: { runs: 1, work: 2, acts: 2, files: 3, prose: 64, repoDetail: true, particulars: true },
  trimmed: { runs: 3, work: 4, acts: 3, files: 8, prose: 120, repoDetail: true, particulars: true },
  full: {
    runs: KEPT.runs,
    work: KEPT.work,
    acts: KEPT.acts,
    files: KEPT.files,
    prose: 300,
    repoDetail: true,
    particulars: true,
  },
};
