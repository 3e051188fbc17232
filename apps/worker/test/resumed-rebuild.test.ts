import { claimGeneration, readProgress, startRebuild, writeViews } from '@muster/db';
import { expect, test, vi } from 'vitest';
import { answers, fillTeam, lengthenLog, musterForTest, workAnswers } from '../../../testing/index.ts';
import { projectRange } from '../src/projection/project-range.ts';
import { advanceRebuild } from '../src/rebuilds/advance-rebuild.ts';

/** Its views are up to date, and no worker is left to take up a rebuild. */
async function longLog() {
  const muster = await musterForTest();
  await fillTeam(muster);
  await lengthenLog(muster.databaseUrl, ['shop', 'helper'], 500);
  await muster.projected();
  await muster.stopWorkers();
  return muster;
}

test('a rebuild that died between two parts folds no event twice', async () => {
  const muster = await longLog();
  const { db } = muster;
  const { head } = await readProgress(db, 1);
  const told = async () => [
    await answers(muster),
    await answers(muster, { asOf: head - 700 }),
    await workAnswers(muster),
  ];
  const before = await told();
  const rebuild = await startRebuild(db, 1);
  let writes = 0;
  const write = (changes) => (++writes > 3 ? Promise.reject(new Error('killed')) : writeViews(db, rebuild, changes));
  await expect(projectRange({ db, scope: rebuild, write }, 0, head)).rejects.toThrow('killed');
  expect(await muster.sql('select checkpoint::int from generations where generation = 2')).toEqual([{ checkpoint: 0 }]);
  expect((await muster.sql('select from saved_states where generation = 2')).length).toBeGreaterThan(0);

  expect(await advanceRebuild(db, rebuild)).toBe(true);
  expect(await told()).toEqual(before);
  await muster.verify();
});

test('a builder writes nothing once another has claimed its generation', async () => {
  const muster = await longLog();
  const rebuild = await startRebuild(muster.db, 1);
  const release = await muster.hold('lock table summaries');
  const held = advanceRebuild(muster.db, rebuild);
  const epoch = () => muster.sql('select epoch from generations where generation = 2');
  await vi.waitFor(async () => expect(await epoch()).toEqual([{ epoch: 1 }]), { timeout: 4000 });
  await claimGeneration(muster.db, rebuild);
  await release();
  expect(await held).toBe(false);
  expect(await muster.sql('select from summaries where generation = 2')).toEqual([]);
  expect(await advanceRebuild(muster.db, rebuild)).toBe(true);
});
