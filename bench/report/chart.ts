import { meetsTarget, type Row, ratioOf } from '../harness/outcome.ts';
import { figure } from './tables.ts';

const [WIDTH, LEFT, RIGHT, TOP, STEP] = [880, 340, 750, 64, 38];
const [MET, MISSED] = ['#1f6feb', '#c2410c'];

const escaped = (text: string): string => text.replaceAll('&', '&amp;').replaceAll('<', '&lt;');

/** A rate is better high and a time low; on the chart, right is better for both. */
const speedup = ({ unit }: Row, ratio: number): number => (unit === 'ms' ? 1 / ratio : ratio);

/** Each comparison as a bar from parity, on a log scale, with a tick at its target. */
export function drawChart(rows: Row[]): string {
  const bars = rows.flatMap((row) => {
    const [ratio, [bound]] = [ratioOf(row), Object.values(row.target ?? {})];
    return ratio && bound ? [{ row, value: speedup(row, ratio), goal: speedup(row, bound) }] : [];
  });
  const powers = bars.flatMap(({ value, goal }) => [Math.log10(value), Math.log10(goal)]);
  const [low, high] = [Math.floor(Math.min(-1, ...powers)), Math.ceil(Math.max(1, ...powers))];
  const x = (value: number): number => Math.round(LEFT + ((Math.log10(value) - low) / (high - low)) * (RIGHT - LEFT));
  const bottom = TOP + bars.length * STEP;

  const grid = Array.from({ length: high - low + 1 }, (_, index) => 10 ** (low + index)).flatMap((value) => [
    `<path d="M${x(value)} ${TOP}V${bottom}" stroke="${value === 1 ? '#57606a' : '#d8dee4'}"/>`,
    `<text x="${x(value)}" y="${bottom + 18}" text-anchor="middle" fill="#57606a">${figure(value)}×</text>`,
  ]);
  const marks = bars.flatMap(({ row, value, goal }, index) => {
    const [y, met] = [TOP + index * STEP + STEP / 2, meetsTarget(row)];
    return [
      `<text x="${LEFT - 12}" y="${y - 2}" text-anchor="end">${escaped(row.measure)}</text>`,
      `<text x="${LEFT - 12}" y="${y + 12}" text-anchor="end" font-size="11" fill="#57606a">against ${escaped(row.baseline?.label ?? '')}</text>`,
      `<path d="M${x(1)} ${y}H${x(value)}" stroke="${met ? MET : MISSED}" stroke-width="16"/>`,
      `<path d="M${x(goal)} ${y - 12}v24" stroke="#1f2328" stroke-width="2"/>`,
      `<text x="${RIGHT + 14}" y="${y + 4}" fill="${met ? MET : MISSED}" font-weight="600">${figure(value)}×${met ? '' : ' missed'}</text>`,
    ];
  });
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${WIDTH} ${bottom + 32}" font-family="system-ui, sans-serif" font-size="13" fill="#1f2328">`,
    "<title>Muster's speed over each baseline's</title>",
    '<rect width="100%" height="100%" fill="#fff"/>',
    `<text x="16" y="26" font-size="16" font-weight="600">Muster's speed over each baseline's</text>`,
    '<text x="16" y="46" fill="#57606a">Right of 1× is faster, on a log scale. The black tick is the target.</text>',
    ...grid,
    ...marks,
    '</svg>\n',
  ].join('\n');
}
