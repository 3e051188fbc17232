import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { act, ask, event, listenTo, musterForFile, start } from '../../../../testing/index.ts';

const muster = musterForFile();

test('a restarted worker repeats nothing, tells what it missed, and waits for heartbeats', async (context) => {
  const workspace = await muster.workspace();
  const owner = await listenTo(workspace, context);
  const [shop, docs] = [await workspace.register('Shop'), await workspace.register('Docs')];
  const beat = (everySeconds: number) =>
    workspace.http('POST', `/v1/instances/${docs.instanceId}/heartbeat`, { everySeconds });
  await shop.report(start(), act('deploy'), ask('Well?'));
  await docs.report(start());
  await owner.settled();

  await muster.stopWorkers();
  await shop.report(act('clean'));
  await beat(60);
  // As after ten minutes in which Muster took no heartbeat.
  await muster.sql(`
    update presence set seen_at = seen_at - 600000 where workspace_id = ${workspace.id};
    update summaries set pulse = jsonb_set(pulse::jsonb, '{1}', '1')::text where instance_id = '${docs.instanceId}'`);
  await muster.addWorker();
  expect((await workspace.lead.see('Docs')).reason).toBe('no_contact');
  expect((await owner.settled()).map(({ data }) => data.kind ?? data.reason).sort()).toEqual([
    'clean',
    'deploy',
    'question',
  ]);

  await beat(0.1);
  expect((await owner.heard(4))[3]).toMatchObject({
    type: 'agent.stalled',
    data: { name: 'Docs', reason: 'no_contact' },
  });
});

test('a worker that is behind tells of no stall', async (context) => {
  const workspace = await muster.workspace();
  const owner = await listenTo(workspace, context);
  const shop = await workspace.register('Shop', { config: { stallAfterSeconds: 2 } });
  await shop.report(start());
  await workspace.lead.status();

  const release = await muster.hold(`select from generations where workspace_id = ${workspace.id} for update`);
  for (const end = Date.now() + 3500; Date.now() < end; await sleep(100)) await shop.report(event('run.progressed'));
  await shop.report(event('run.ended', { outcome: 'completed' }));
  await release();
  expect(await owner.settled()).toEqual([]);
});
