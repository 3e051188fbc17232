import { setTimeout as sleep } from 'node:timers/promises';
import { expect } from 'vitest';
import { until } from '../../../../faults/rig/index.ts';
import { started, useStage } from '../machinery/stage.ts';
import { event, testWith } from '../support/index.ts';
import { act, asked, listenTo } from './owner.ts';

const test = testWith('redis-server');
const stage = useStage({ redis: true });

test('a restarted worker repeats nothing, tells what it missed, and waits for heartbeats', async (context) => {
  const tenant = await stage.workspace();
  const owner = await listenTo(tenant, context);
  const [shop, docs] = [await tenant.register('Shop'), await tenant.register('Docs')];
  const beat = (everySeconds: number) =>
    tenant.http('POST', `/v1/instances/${docs.instanceId}/heartbeat`, { everySeconds });
  await shop.report(started(), act('deploy'), asked('Well?'));
  await docs.report(started());
  await owner.settled();

  expect(await stage.workers[0].stop('SIGTERM')).toBe(0);
  await shop.report(act('clean'));
  await beat(60);
  // As after ten minutes in which Muster took no heartbeat.
  await stage.sql(`
    update presence set seen_at = seen_at - 600000 where workspace_id = ${tenant.id};
    update summaries set pulse = jsonb_set(pulse::jsonb, '{1}', '1')::text where instance_id = '${docs.instanceId}'`);
  await stage.workers[0].start();
  expect((await tenant.lead.see('Docs')).reason).toBe('no_contact');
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
  const tenant = await stage.workspace();
  const owner = await listenTo(tenant, context);
  const shop = await tenant.register('Shop', { config: { stallAfterSeconds: 2 } });
  await shop.report(started());
  await tenant.lead.status();

  const release = await stage.hold(`select from generations where workspace_id = ${tenant.id} for update`);
  for (const end = Date.now() + 3500; Date.now() < end; await sleep(100)) await shop.report(event('run.progressed'));
  await shop.report(event('run.ended', { outcome: 'completed' }));
  await release();
  expect(await owner.settled()).toEqual([]);
});

test('a notice that waits for its next attempt outlives Redis', async (context) => {
  const tenant = await stage.workspace();
  const { receiver, deliveries } = await listenTo(tenant, context);
  receiver.answer = (response) => response.writeHead(503).end();
  await (await tenant.register('Shop')).report(act('deploy'));
  await until('an attempt has failed', async () => (await deliveries())[0]?.error);
  await stage.redis.program.stop();
  receiver.answer = (response) => response.end();
  await stage.redis.program.start();
  // Spares the test the wait for the next offer.
  await stage.sql('update webhook_deliveries set offer_at = now()');
  await expect.poll(deliveries, { timeout: 30_000 }).toMatchObject([{ state: 'delivered' }]);
});

test('a worker stops cleanly while Redis is away and a notice waits', async (context) => {
  const tenant = await stage.workspace();
  const { deliveries } = await listenTo(tenant, context);
  await stage.redis.program.stop();
  await (await tenant.register('Shop')).report(act('deploy'));
  await until('the notice is recorded', async () => (await deliveries())[0]);
  expect(await stage.workers[0].stop('SIGTERM')).toBe(0);
});
