// Checks that imports point one way: between packages by the table below, and between folders with no circle.
// Type-only imports count. knip checks for circles among files at run time.
import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { posix } from 'node:path';
import { parseSync } from 'oxc-parser';

/** Which of our packages each may import. `apps/cli` may import any. */
const MAY_IMPORT: Record<string, string[]> = {
  'packages/domain': [],
  'packages/payload': ['domain'],
  'packages/pilot': ['domain'],
  db: ['domain'],
  'apps/api': ['domain', 'payload', 'db'],
  'apps/worker': ['domain', 'payload', 'db'],
  'apps/board': ['domain', 'payload'],
};

interface Import {
  file: string;
  specifier: string;
}

/** For each file or folder, the neighbours that it imports from, each with one import that shows it. */
type Graph = Map<string, Map<string, Import>>;

function importsOf(file: string): Import[] {
  const source = readFileSync(file, 'utf8');
  const { staticImports, staticExports, dynamicImports } = parseSync(file, source).module;
  const specifiers = [
    ...staticImports.map(({ moduleRequest }) => moduleRequest.value),
    ...staticExports.flatMap(({ entries }) => entries.flatMap(({ moduleRequest }) => moduleRequest?.value ?? [])),
    ...dynamicImports.map(({ moduleRequest: { start, end } }) => source.slice(start + 1, end - 1)),
  ];
  return [...new Set(specifiers)].map((specifier) => ({ file, specifier }));
}

const packageOf = (path: string): string => path.split('/src/')[0] ?? path;
const targetOf = ({ file, specifier }: Import): string => posix.join(posix.dirname(file), specifier);
const isRelativeCode = ({ specifier }: Import): boolean => /^\..*\.tsx?$/.test(specifier);

function packageFaults(each: Import): string[] {
  const [home, name] = [packageOf(each.file), /^@muster\/([^/]+)/.exec(each.specifier)?.[1]];
  const allowed = MAY_IMPORT[home];
  if (name && allowed && !allowed.includes(name))
    return [
      `${each.file} imports ${each.specifier}, but ${home} may import ${allowed.join(', ') || 'nothing of ours'}.`,
    ];
  if (isRelativeCode(each) && packageOf(targetOf(each)) !== home)
    return [`${each.file} imports ${each.specifier}. Import another package by its name.`];
  return [];
}

/** An import joins the two neighbours at which its paths part, so a folder answers for all that is inside it. */
function graphOfNeighbours(imports: Import[]): Graph {
  const graph: Graph = new Map();
  for (const each of imports) {
    const paths = [each.file.split('/'), targetOf(each).split('/')] as const;
    const depth = paths[0].findIndex((part, index) => part !== paths[1][index]) + 1;
    const [from = '', to = ''] = paths.map((path) => path.slice(0, depth).join('/'));
    graph.set(from, (graph.get(from) ?? new Map()).set(to, each));
  }
  return graph;
}

/** The imports of the shortest way from `start` back to itself. */
function circleThrough(graph: Graph, start: string): Import[] | undefined {
  const ways = new Map<string, Import[]>([[start, []]]);
  for (const [node, way] of ways)
    for (const [next, step] of graph.get(node) ?? []) {
      if (next === start) return [...way, step];
      if (!ways.has(next)) ways.set(next, [...way, step]);
    }
  return undefined;
}

function folderFaults(imports: Import[]): string[] {
  const graph = graphOfNeighbours(imports.filter(isRelativeCode));
  const folders = [...graph.keys()].filter((node) => !/\.tsx?$/.test(node));
  const circles = folders.flatMap((folder) => {
    const steps = circleThrough(graph, folder)?.map(({ file, specifier }) => `\n  ${file} imports ${specifier}`);
    return steps ? `A circle among the folders of ${posix.dirname(folder)}:${steps.sort().join('')}` : [];
  });
  return [...new Set(circles)];
}

const imports = execFileSync('git', ['ls-files', '-z', '--cached', '--others', '--exclude-standard'], {
  encoding: 'utf8',
})
  .split('\0')
  .filter((file) => /\/src\/.*\.tsx?$/.test(file) && existsSync(file))
  .flatMap(importsOf);
const faults = [...imports.flatMap(packageFaults), ...folderFaults(imports)];
for (const fault of faults) console.error(fault);
process.exitCode = faults.length > 0 ? 1 : 0;
