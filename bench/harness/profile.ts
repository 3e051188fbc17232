import { readFileSync } from 'node:fs';
import type { Profiler } from 'node:inspector';
import { basename } from 'node:path';
import type { Window } from './stage.ts';

const TOP = 25;

function nameOf({ callFrame: { functionName, url, lineNumber } }: Profiler.ProfileNode): string {
  const file = url.startsWith('node:') ? url : (url.split('node_modules/')[1] ?? basename(url));
  return `${functionName || '(anonymous)'}${url && `  ${file}:${lineNumber + 1}`}`;
}

/** The dearest functions, by their own time and with their callees, over the samples inside the windows. */
export function summariseProfile(file: string, windows: Window[]): string {
  const { nodes, samples = [], timeDeltas = [], startTime }: Profiler.Profile = JSON.parse(readFileSync(file, 'utf8'));
  const names = new Map(nodes.map((node) => [node.id, nameOf(node)]));
  const parents = new Map(nodes.flatMap(({ id, children = [] }) => children.map((child) => [child, id] as const)));
  const add = <Key>(times: Map<Key, number>, key: Key, time: number): unknown =>
    times.set(key, (times.get(key) ?? 0) + time);

  const byNode = new Map<number, number>();
  let at = startTime;
  for (const [index, id] of samples.entries()) {
    const delta = timeDeltas[index] ?? 0;
    at += delta;
    if (names.get(id) !== '(idle)' && windows.some(([from, to]) => at >= from && at <= to))
      add(byNode, id, delta / 1000);
  }

  const [self, total] = [new Map<string, number>(), new Map<string, number>()];
  for (const [id, time] of byNode) {
    add(self, names.get(id), time);
    // A set, so that recursion counts once.
    const stack = new Set<string | undefined>();
    for (let frame: number | undefined = id; frame !== undefined; frame = parents.get(frame))
      stack.add(names.get(frame));
    for (const name of stack) add(total, name, time);
  }

  const busy = total.get('(root)') ?? 0;
  const top = (times: Map<string, number>, count: number): string[] =>
    [...times]
      .filter(([name]) => name !== '(root)')
      .sort(([, one], [, other]) => other - one)
      .slice(0, count)
      .map(
        ([name, time]) => `${time.toFixed(0).padStart(7)} ms ${((100 * time) / busy).toFixed(1).padStart(5)}%  ${name}`,
      );
  return [`Busy for ${busy.toFixed(0)} ms. Self:`, ...top(self, TOP), 'Total:', ...top(total, 2 * TOP)].join('\n');
}
