import { expect, onTestFinished, test } from 'vitest';
import { connect } from '../../../../dist/sdk.js';
import { scratchRepository, stoppedMuster } from '../support/index.ts';
import { classes, eventually, team } from './team.ts';

const checkout = team();

async function join({ dir, muster }, options = {}) {
  const warnings = [];
  const pilot = await connect({ cwd: dir, dataDir: muster.dataDir, onWarning: (w) => warnings.push(w), ...options });
  onTestFinished(() => pilot.close());
  return { pilot, warnings };
}

test('a few lines give a run, its item, its tree and its acts', async () => {
  const shop = checkout('wrapped');
  const { pilot, warnings } = await join(shop, { snapshotSeconds: 0.05 });
  shop.sh('touch old');
  const work = async (run) => {
    const startedAt = Date.now();
    shop.sh('git commit -qm x --allow-empty; git push -q');
    await run.command('git push -q | tail', { startedAt });
    shop.sh('touch new');
    await eventually(async () => expect(classes(await shop.see())).toEqual({ old: 'leftover', new: 'inProgress' }));
    await run.command('npm test', { exitCode: 1 });
    return 'Fixed.';
  };
  expect(await pilot.run('Fix it', work, { workItem: { key: '#1' } })).toBe('Fixed.');
  await expect(pilot.run('Break', () => Promise.reject(new Error('Boom')))).rejects.toThrow('Boom');
  expect(await pilot.close()).toEqual({ pending: 0 });
  expect(await shop.see()).toMatchObject({ activity: 'offline', acts: [{ kind: 'push.trunk', ok: true }] });
  expect(await shop.logged('run.ended')).toMatchObject([
    { summary: 'Fixed.' },
    { outcome: 'failed', stopReason: 'Boom' },
  ]);
  const [{ lastCheck }] = (await shop.muster.lead.tool('work_status', { key: '1' })).items;
  expect(lastCheck).toEqual({ command: 'npm test', ok: false, at: expect.any(String) });
  expect(warnings).toEqual([]);
});

test('an event that the server refuses is a warning, and blocks nothing', async () => {
  const shop = checkout('refused');
  const { pilot, warnings } = await join(shop);
  await pilot.run('Count', async (run) => run.usage({ inputTokens: -1 }));
  await pilot.close();
  expect(warnings).toEqual([expect.stringMatching(/refused.*inputTokens/)]);
  expect((await shop.see()).lastRun.outcome).toBe('completed');
});

test('events made while the server is away arrive by themselves, even on a new port', async () => {
  const first = await stoppedMuster();
  const { pilot, warnings } = await join({ dir: scratchRepository().dir, muster: first }, { name: 'Night shift' });
  await pilot.startRun('Work alone');
  const second = await first.startAgain();
  try {
    await eventually(async () => expect((await second.lead.see('Night shift')).activity).toBe('working'));
    await pilot.close();
    expect(warnings).toHaveLength(1);
  } finally {
    await second.stop();
  }
});

test("the loop drives an engine of the user's own, and holds it to its limits", async () => {
  const shop = checkout('own');
  const { lead } = shop.muster;
  const agent = await shop.muster.register('own', { config: { maxTokens: 250, instructions: 'Be brief.' } });
  const { pilot } = await join(shop, { url: shop.muster.url, token: agent.token });
  const turns = [];
  void pilot.serve(async (turn) => {
    turns.push(turn);
    turn.remember(turn.iteration);
    if (turn.objective === 'Throw') throw new Error('No model');
    turn.usage({ inputTokens: turn.objective === 'Spend' ? 100 : 1 });
    return 'More.\n**MUSTER: continue**\n';
  });
  for (const objective of ['Spend', 'Dawdle', 'Throw']) {
    await lead.tool('delegate_goal', { instanceId: 'own', objective, maxIterations: objective === 'Spend' ? 9 : 2 });
  }
  await eventually(async () => expect(await shop.logged('run.ended')).toHaveLength(3));
  expect((await shop.logged('run.ended')).map((end) => end.stopReason)).toEqual([
    'maxTokens reached: the run used 300 of 250.',
    'maxIterations reached: 2.',
    'No model',
  ]);
  expect(turns.map((turn) => turn.memory)).toEqual([undefined, 1, 2, undefined, 1, undefined]);
  expect(turns.slice(0, 2).map((turn) => turn.prompt.includes('Be brief.'))).toEqual([true, false]);
  expect(turns[2].signal.aborted).toBe(true);
});
