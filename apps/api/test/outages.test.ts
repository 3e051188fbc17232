import { setTimeout as sleep } from 'node:timers/promises';
import { createTestDatabase } from '@muster/db/testing';
import { expect, onTestFinished, test } from 'vitest';
import { Relay } from '../../../faults/rig/index.ts';
import { event, musterForTest, overMcp, start, until } from '../../../testing/index.ts';

test('with Postgres away a write gets 503 and a read a refusal, and API and worker recover', async () => {
  const database = await createTestDatabase();
  onTestFinished(database.drop);
  const relay = await Relay.to(database.url);
  onTestFinished(() => relay.close());
  const muster = await musterForTest({ databaseUrl: relay.url, wakeByQueue: true });
  const shop = await muster.register('Shop');
  await shop.report(start());
  const waited = muster.lead.attempt('orchestration_wait_agents', { timeoutMs: 120_000 });
  await muster.lead.status();
  relay.refuse();

  const route = `/v1/instances/${shop.instanceId}`;
  const ending = event('run.ended', { outcome: 'completed' }, { id: 'end' });
  // Once with the tokens cached, and once with one that cannot be checked.
  for (const [pilotToken, leadToken] of [
    [shop.token, muster.leadToken],
    ['mst_unseen', 'mst_unseen'],
  ]) {
    for (const [path, body] of [
      [`${route}/events`, ending],
      [`${route}/heartbeat`, { everySeconds: 5 }],
    ]) {
      const { status, headers, body: problem } = await muster.http('POST', path, body, pilotToken);
      expect([status, headers.get('retry-after'), problem.code]).toEqual([503, '1', 'database_unavailable']);
    }
    for (const name of ['subordinate_status', 'list_subordinates', 'orchestration_read_run_outputs']) {
      const { success, content } = await muster.agent('lead', leadToken).attempt(name);
      expect([success, JSON.parse(content)]).toEqual([
        false,
        { error: 'database_unavailable', message: expect.any(String) },
      ]);
      const { result } = await overMcp(muster.url, leadToken, 'tools/call', { name, arguments: {} });
      expect(result).toMatchObject({ isError: true, content: [{ text: content }] });
    }
  }
  expect((await muster.http('GET', '/healthz')).status).toBe(200);
  expect((await muster.http('GET', '/readyz')).status).toBe(503);

  relay.admit();
  await until('the write is taken', async () => (await muster.http('POST', `${route}/events`, ending)).status === 200);
  await until('the worker has projected it', async () => (await muster.lead.see('Shop')).activity === 'idle');
  const { done, error } = await waited;
  expect(done || error === 'database_unavailable').toBe(true);
});

test('with the worker down past the stall window, replies are stale and nobody is stalled', async () => {
  const muster = await musterForTest();
  const shop = await muster.register('Shop', { config: { stallAfterSeconds: 2 } });
  await shop.report(start());
  await muster.projected();
  await muster.stopWorkers();
  await shop.report(event('run.progressed'));
  await muster.register('Docs');
  await sleep(1500);
  await shop.report(event('run.ended', { outcome: 'completed' }));

  const status = await muster.lead.status();
  expect(status).toMatchObject({
    total: 2,
    counts: { stalled: 0, working: 1, unknown: 1 },
    stale: { eventsBehind: 3 },
  });
  expect(await muster.lead.tool('list_subordinates')).toMatchObject({ counts: status.counts, stale: status.stale });
  expect((await muster.http('GET', '/metrics')).text).toMatch(/^muster_projection_lag_events 3$/m);

  await muster.addWorker();
  await muster.projected();
  expect((await muster.lead.see('Shop')).activity).toBe('idle');
});
