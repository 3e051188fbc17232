import type { Finding, Tally } from '../judges/tally.ts';
import { playDay, type Setting } from './play-day.ts';

/** Lists of steps to leave out, the largest cuts first: all of one actor's, then ever shorter runs. */
function* cuts(steps: string[]): Generator<string[]> {
  const actorOf = (step: string): string | undefined => step.split(' ')[0];
  for (const actor of new Set(steps.map(actorOf))) yield steps.filter((step) => actorOf(step) !== actor);
  for (let size = Math.ceil(steps.length / 2); size >= 1; size = size === 1 ? 0 : Math.ceil(size / 2)) {
    for (let end = steps.length - 1; end > 0; end -= size)
      yield steps.filter((_, index) => index < end - size || index >= end);
  }
}

/** The finding of the same kind with the fewest steps that can be found by `deadline`. */
export async function shrink(setting: Setting, finding: Finding, deadline: number): Promise<Finding> {
  const again = ({ findings }: Tally): Finding | undefined => findings.find(({ kind }) => kind === finding.kind);
  const tried = new Set<string>();
  for (const steps of cuts(finding.steps)) {
    if (Date.now() > deadline) break;
    // Whoever took the last step must still arrive, or nothing that they did could be played.
    const last = finding.steps.at(-1)?.split(' ')[0];
    const opening = finding.steps.find((step) => step.startsWith(`${last} open `));
    if (steps.length === 0 || (opening && !steps.includes(opening)) || tried.has(steps.join())) continue;
    tried.add(steps.join());
    const shorter = again(
      (await playDay(setting, steps, (tally) => again(tally) !== undefined || Date.now() > deadline)).tally,
    );
    if (shorter) return shrink(setting, shorter, deadline);
  }
  return finding;
}
