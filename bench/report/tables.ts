import { meetsTarget, type Outcome, type Row, ratioOf } from '../harness/outcome.ts';
import { median } from '../harness/statistics.ts';

export const figure = (value: number): string => value.toLocaleString('en-US', { maximumSignificantDigits: 3 });

function withSpread(values: number[], unit: string): string {
  const spread = values.length > 1 ? ` (${figure(Math.min(...values))}–${figure(Math.max(...values))})` : '';
  return `${figure(median(values))} ${unit}${spread}`;
}

function targetOf({ target, baseline, unit }: Row): string {
  if (!target) return '';
  const bound = 'atLeast' in target ? `≥ ${figure(target.atLeast)}` : `≤ ${figure(target.atMost)}`;
  return baseline ? `${bound}×` : `${bound} ${unit}`;
}

function cellsOf(row: Row): string[] {
  const { measure, unit, muster, baseline } = row;
  const [ratio, met] = [ratioOf(row), meetsTarget(row)];
  return [
    measure,
    withSpread(muster, unit),
    baseline ? `${baseline.label}: ${withSpread(baseline.values, unit)}` : '',
    ratio === undefined ? '' : `${figure(ratio)}×`,
    targetOf(row),
    met === undefined ? '' : met ? 'met' : '**MISSED**',
  ];
}

/** Leaves out a column that is empty throughout. */
function markdown([header = [], ...body]: string[][]): string {
  if (body.length === 0) return '';
  const line = (cells: string[]): string =>
    `| ${cells.filter((_, column) => body.some((other) => other[column])).join(' | ')} |`;
  return [header, header.map(() => '---'), ...body].map(line).join('\n');
}

export function writeOutcomes(outcomes: Outcome[]): string {
  const header = ['Measure', 'Muster', 'Baseline', 'Ratio', 'Target', 'Verdict'];
  return [
    ...outcomes.map(({ table = [] }) => markdown(table)),
    markdown([header, ...outcomes.flatMap(({ rows }) => rows.map(cellsOf))]),
    ...outcomes.flatMap(({ notes = [] }) => notes),
  ]
    .filter(Boolean)
    .join('\n\n');
}
