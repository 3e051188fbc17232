import { Redis } from 'ioredis';
import { expect } from 'vitest';
import { until } from '../../../../faults/rig/index.ts';
import { event, testWith } from '../support/index.ts';
import { started, type Tenant, useStage } from './stage.ts';

const test = testWith('redis-server');
const stage = useStage({ apis: 2, workers: 2, redis: true });

const projected = ({ id }: Tenant) =>
  until('the log is projected', async () => {
    const [{ level }] = await stage.sql(`
      select checkpoint = position as level from generations join log_heads using (workspace_id)
      where workspace_id = ${id} and state = 'live'`);
    return level;
  });

test('32 writers on two APIs: every event is folded once, and the rows equal a replay', async () => {
  const tenant = await stage.workspace();
  const team = await Promise.all(Array.from({ length: 32 }, (_, index) => tenant.register(`Coder ${index}`)));
  await Promise.all(
    team.map(async ({ instanceId, token }) => {
      for (let count = 0; count < 10; count++) {
        const act = event('act.recorded', { kind: 'commit', summary: 'Commit', ok: true }, { id: `act-${count}` });
        // Both APIs get each event at once, as when a Pilot gives up on one and tries the other.
        const replies = await Promise.all([0, 1].map((api) => tenant.via(api).agent(instanceId, token).report(act)));
        expect(replies.map(({ accepted }) => accepted).sort()).toEqual([0, 1]);
      }
    }),
  );
  await projected(tenant);
  const { subordinates } = await tenant.via(1).lead.status({ detail: 'summary' });
  expect(subordinates.map(({ actsCount }) => actsCount)).toEqual(team.map(() => 10));
  const positions = (await tenant.allEvents()).map(({ position }) => position);
  expect(positions).toEqual(Array.from({ length: 1 + 32 + 320 }, (_, index) => index + 1));
  expect(await tenant.cli(['verify', '--workspace', tenant.name])).toMatchObject({ code: 0 });
});

test('a read on one API sees what the other has just acknowledged, or says that it is stale', async () => {
  const tenant = await stage.workspace();
  const shop = await tenant.register('Shop');
  await shop.report(started());
  const current = [];
  for (let item = 1; item <= 10; item++) {
    await shop.report(event('work.started', { key: `#${item}` }));
    const { stale, subordinates } = await tenant.via(1).lead.status();
    if (!stale) current.push(subordinates[0].workItem.key === `#${item}`);
  }
  expect(new Set(current)).toEqual(new Set([true]));
});

test('an inbox poll and a wait on one API are woken through the other', async () => {
  const tenant = await stage.workspace();
  const shop = await tenant.register('Shop');
  const polled = tenant.via(1).agent(shop.instanceId, shop.token).inbox(60_000);
  await until('the poll has begun', async () => (await tenant.lead.see('Shop')).canWork);
  const { runId } = await tenant.lead.tool('delegate_goal', { instanceId: 'Shop', objective: 'Fix the cart' });
  expect(await polled).toMatchObject([{ kind: 'goal', runId }]);

  const waited = tenant.via(1).lead.tool('orchestration_wait_agents', { runIds: [runId], timeoutMs: 120_000 });
  await shop.report(started(runId), event('message.recorded', { role: 'assistant', text: 'Fixed.' }));
  await tenant.via(1).lead.status();
  await shop.report(event('run.ended', { outcome: 'completed' }));
  expect(await waited).toMatchObject({ done: true, outputs: [{ latestAssistantText: 'Fixed.' }] });
});

test('a delegation sent to both APIs at once makes one run', async () => {
  const tenant = await stage.workspace();
  const shop = await tenant.register('Shop');
  const goal = { instanceId: 'Shop', objective: 'Fix the cart', idempotencyKey: 'once' };
  const replies = await Promise.all([0, 1, 0, 1].map((api) => tenant.via(api).lead.tool('delegate_goal', goal)));
  expect(new Set(replies.map(({ runId }) => runId)).size).toBe(1);
  expect(await shop.inbox()).toHaveLength(1);
});

test('a token revoked on one API stops working on the other', async () => {
  const tenant = await stage.workspace();
  const { id, token } = (await tenant.http('POST', '/v1/tokens', { kind: 'ops' })).body;
  const status = async (api: number) => (await tenant.via(api).http('GET', '/v1/whoami', undefined, token)).status;
  expect([await status(0), await status(1)]).toEqual([200, 200]);
  await tenant.http('DELETE', `/v1/tokens/${id}`);
  expect(await status(0)).toBe(401);
  await expect.poll(() => status(1), { timeout: 10_000 }).toBe(401);
});

test('events that arrive while the listening connections are down are projected with no further append', async () => {
  const tenant = await stage.workspace();
  const shop = await tenant.register('Shop');
  const listeners = "from pg_stat_activity where datname = current_database() and application_name = 'muster listener'";
  await stage.redis.program.stop();
  expect(await stage.sql(`select pg_terminate_backend(pid) ${listeners}`)).toHaveLength(2);
  await shop.report(started());
  await projected(tenant);
  expect((await tenant.via(1).lead.see('Shop')).activity).toBe('working');
  await stage.redis.program.start();
  await expect.poll(() => stage.sql(`select pid ${listeners}`), { timeout: 10_000 }).toHaveLength(2);
});

test('Redis restarts empty: workers take jobs again, and nothing is lost', async ({ onTestFinished }) => {
  const tenant = await stage.workspace();
  const shop = await tenant.register('Shop');
  await stage.redis.program.stop();
  await shop.report(started());
  await stage.redis.program.start();

  const redis = new Redis(stage.redis.url);
  onTestFinished(() => redis.disconnect());
  await until('a worker completes a wake-up', async () => {
    await shop.report(event('run.progressed'));
    return (await redis.xrange('bull:wake:events', '-', '+')).some(([, fields]) => fields.includes('completed'));
  });
  await projected(tenant);
  expect((await tenant.lead.see('Shop')).latest).toBe('Fix the cart');
});

test('every process drains and exits 0, with Redis away too', async () => {
  await stage.redis.program.stop();
  const codes = await Promise.all([...stage.apis, ...stage.workers].map((program) => program.stop('SIGTERM')));
  expect(codes).toEqual([0, 0, 0, 0]);
});
