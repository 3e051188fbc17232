import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { MEASURES } from '../measures/catalog.ts';
import { drawChart } from './chart.ts';
import type { Result, Results } from './results.ts';
import { writeOutcomes } from './tables.ts';

const listed = (names: string[]): string => names.map((name) => `\`${name}\``).join(', ');

function writeSection(section: string, results: Results): string {
  const names = Object.keys(MEASURES).filter((name) => MEASURES[name]?.section === section);
  const missing = names.filter((name) => !results[name]);
  const tables = writeOutcomes(names.flatMap((name) => results[name] ?? []));
  return [tables, missing.length > 0 && `Not measured yet: ${listed(missing)}.`].filter(Boolean).join('\n\n');
}

/** One line where all measures were taken alike, and otherwise one for each way. */
function writeMachine(results: Results): string {
  const conditionsOf = ({ machine, rounds, quick }: Result): string =>
    `${machine}. Rounds: ${rounds}${quick ? ', shrunk by `--quick`' : ''}.`;
  const groups = new Map<string, string[]>();
  for (const [name, result] of Object.entries(results))
    groups.set(conditionsOf(result), [...(groups.get(conditionsOf(result)) ?? []), name]);
  if (groups.size <= 1) return [...groups.keys()][0] ?? 'Not measured yet.';
  return [...groups].map(([conditions, names]) => `- ${listed(names)}: ${conditions}`).join('\n');
}

/** Rewrites what stands between `<!-- bench:NAME -->` and `<!-- /bench -->`, and the chart. */
export function rewriteDocs(docsFolder: string, results: Results): void {
  const page = join(docsFolder, 'performance.md');
  const text = readFileSync(page, 'utf8').replace(
    /<!-- bench:(\w+) -->.*?<!-- \/bench -->/gs,
    (_, name: string) =>
      `<!-- bench:${name} -->\n\n${name === 'machine' ? writeMachine(results) : writeSection(name, results)}\n\n<!-- /bench -->`,
  );
  writeFileSync(page, text);
  const speed = Object.entries(MEASURES).flatMap(
    ([name, { section }]) => (section === 'speed' && results[name]?.rows) || [],
  );
  mkdirSync(join(docsFolder, 'images'), { recursive: true });
  writeFileSync(join(docsFolder, 'images', 'performance.svg'), drawChart(speed));
}
