import type { Outcome, Row } from '../harness/outcome.ts';
import type { Stage } from '../harness/stage.ts';
import { measureHook } from '../hook.ts';
import { measureProbe, type ProbeFigures } from '../probe.ts';

export async function measureHookCost(stage: Stage): Promise<Outcome> {
  const { bareNodeMs, hooks, target } = await measureHook({ rounds: stage.size(120, 10) });
  const rows = hooks.flatMap(({ name, ms, gitRuns, gitMs }): Row[] => {
    const own: Row = {
      measure: `A hook ${name}, ${gitRuns === 0 ? 'which starts no git' : "git's time aside"}`,
      unit: 'ms',
      muster: [ms - gitMs],
      baseline: { label: 'a bare Node start', values: [bareNodeMs] },
      target: { atMost: target },
    };
    return gitRuns === 0 ? [own] : [own, { measure: `git's time ${name}`, unit: 'ms', muster: [gitMs] }];
  });
  return { rows };
}

export async function measureProbeCost(): Promise<Outcome> {
  const { dirtyFiles, editedFiles, cold, warm, edited } = await measureProbe();
  const probe = `A probe of ${dirtyFiles.toLocaleString('en-US')} dirty files`;
  const time = (state: string, { ms }: ProbeFigures): Row => ({
    measure: `${probe}, ${state}`,
    unit: 'ms',
    muster: [ms],
  });
  const hashes = (state: string, { hashed }: ProbeFigures, atMost: number): Row => ({
    measure: `Hashed, ${state}`,
    unit: 'files',
    muster: [hashed],
    target: { atMost },
  });
  const afterEdits = `after ${editedFiles} edits`;
  return {
    rows: [
      time('the first', cold),
      time('with no change', warm),
      time(afterEdits, edited),
      hashes('with no change', warm, 0),
      hashes(afterEdits, edited, editedFiles),
    ],
  };
}
