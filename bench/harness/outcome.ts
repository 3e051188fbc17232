import { median } from './statistics.ts';

/** One value a round. */
export interface Series {
  label: string;
  values: number[];
}

export type Target = { atLeast: number } | { atMost: number };

export interface Row {
  measure: string;
  unit: string;
  muster: number[];
  baseline?: Series;
  /** Bounds the ratio to the baseline, or the value itself where there is none. */
  target?: Target;
}

export interface Outcome {
  rows: Row[];
  /** For figures that are no comparison. The first line is the header. */
  table?: string[][];
  /** What the run showed beside its figures. */
  notes?: string[];
}

export function latencyRow(measure: string, muster: number[], label: string, values: number[], atMost: number): Row {
  return { measure, unit: 'ms', muster, baseline: { label, values }, target: { atMost } };
}

export const ratioOf = ({ muster, baseline }: Row): number | undefined =>
  baseline && median(muster) / median(baseline.values);

export function meetsTarget(row: Row): boolean | undefined {
  if (!row.target) return undefined;
  const value = ratioOf(row) ?? median(row.muster);
  return 'atLeast' in row.target ? value >= row.target.atLeast : value <= row.target.atMost;
}
