import { expect, test } from 'vitest';
import { event, musterForFile, start, until } from '../../../testing/index.ts';

const muster = musterForFile({ apis: 2, workers: 2, wakeByQueue: true });

test('32 writers on two APIs: every event is folded once, and the rows equal a replay', async () => {
  const workspace = await muster.workspace();
  const team = await Promise.all(Array.from({ length: 32 }, (_, index) => workspace.register(`Coder ${index}`)));
  await Promise.all(
    team.map(async ({ instanceId, token }) => {
      for (let count = 0; count < 10; count++) {
        const act = event('act.recorded', { kind: 'commit', summary: 'Commit', ok: true }, { id: `act-${count}` });
        // Both APIs get each event at once, as when a Pilot gives up on one and tries the other.
        const replies = await Promise.all([0, 1].map((api) => workspace.via(api).agent(instanceId, token).report(act)));
        expect(replies.map(({ accepted }) => accepted).sort()).toEqual([0, 1]);
      }
    }),
  );
  await workspace.projected();
  const { subordinates } = await workspace.via(1).lead.status({ detail: 'summary' });
  expect(subordinates.map(({ actsCount }) => actsCount)).toEqual(team.map(() => 10));
  const positions = (await workspace.allEvents()).map(({ position }) => position);
  expect(positions).toEqual(Array.from({ length: 1 + 32 + 320 }, (_, index) => index + 1));
  await workspace.verify();
});

test('a read on one API sees what the other has just acknowledged, or says that it is stale', async () => {
  const workspace = await muster.workspace();
  const shop = await workspace.register('Shop');
  await shop.report(start());
  const current = [];
  for (let item = 1; item <= 10; item++) {
    await shop.report(event('work.started', { key: `#${item}` }));
    const { stale, subordinates } = await workspace.via(1).lead.status();
    if (!stale) current.push(subordinates[0].workItem.key === `#${item}`);
  }
  expect(new Set(current)).toEqual(new Set([true]));
});

test('an inbox poll and a wait on one API are woken through the other', async () => {
  const workspace = await muster.workspace();
  const shop = await workspace.register('Shop');
  const polled = workspace.via(1).agent(shop.instanceId, shop.token).inbox(60_000);
  await until('the poll has begun', async () => (await workspace.lead.see('Shop')).canWork);
  const { runId } = await workspace.lead.tool('delegate_goal', { instanceId: 'Shop', objective: 'Fix the cart' });
  expect(await polled).toMatchObject([{ kind: 'goal', runId }]);

  const waited = workspace.via(1).lead.tool('orchestration_wait_agents', { runIds: [runId], timeoutMs: 120_000 });
  await shop.report(start(runId), event('message.recorded', { role: 'assistant', text: 'Fixed.' }));
  await workspace.via(1).lead.status();
  await shop.report(event('run.ended', { outcome: 'completed' }));
  expect(await waited).toMatchObject({ done: true, outputs: [{ latestAssistantText: 'Fixed.' }] });
});

test('a delegation sent to both APIs at once makes one run', async () => {
  const workspace = await muster.workspace();
  const shop = await workspace.register('Shop');
  const goal = { instanceId: 'Shop', objective: 'Fix the cart', idempotencyKey: 'once' };
  const replies = await Promise.all([0, 1, 0, 1].map((api) => workspace.via(api).lead.tool('delegate_goal', goal)));
  expect(new Set(replies.map(({ runId }) => runId)).size).toBe(1);
  expect(await shop.inbox()).toHaveLength(1);
});

test('a token revoked on one API stops working on the other', async () => {
  const workspace = await muster.workspace();
  const { id, token } = (await workspace.http('POST', '/v1/tokens', { kind: 'ops' })).body;
  const status = async (api: number) => (await workspace.via(api).http('GET', '/v1/whoami', undefined, token)).status;
  expect([await status(0), await status(1)]).toEqual([200, 200]);
  await workspace.http('DELETE', `/v1/tokens/${id}`);
  expect(await status(0)).toBe(401);
  await expect.poll(() => status(1), { timeout: 10_000 }).toBe(401);
});

test('an agent’s token that an API knows reports for that agent alone, and only until another API revokes it', async () => {
  const workspace = await muster.workspace();
  const [shop, docs] = [await workspace.register('shop'), await workspace.register('docs')];
  const { id, token } = (await workspace.http('POST', '/v1/tokens', { kind: 'agent', instanceId: shop.instanceId }))
    .body;
  const report = async ({ instanceId }) =>
    (await workspace.via(1).http('POST', `/v1/instances/${instanceId}/events`, event('agent.connected'), token)).status;
  expect([await report(shop), await report(docs), await report(shop)]).toEqual([200, 403, 200]);
  await workspace.http('DELETE', `/v1/tokens/${id}`);
  await expect.poll(() => report(shop), { timeout: 10_000 }).toBe(401);
});
