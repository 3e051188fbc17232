import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { until } from '../../../../faults/rig/index.ts';
import { event, runCli } from '../support/index.ts';
import { overMcp, started, useStage } from './stage.ts';

const stage = useStage();

test('with Postgres away a write gets 503 and a read a refusal, and both processes recover', async () => {
  const tenant = await stage.workspace();
  const shop = await tenant.register('Shop');
  await shop.report(started());
  const waited = tenant.lead.attempt('orchestration_wait_agents', { timeoutMs: 120_000 });
  await tenant.lead.status();
  stage.relay.refuse();

  const route = `/v1/instances/${shop.instanceId}`;
  const ending = event('run.ended', { outcome: 'completed' }, { id: 'end' });
  // Once with the tokens cached, and once with one that cannot be checked.
  for (const [pilotToken, leadToken] of [
    [shop.token, tenant.leadToken],
    ['mst_unseen', 'mst_unseen'],
  ]) {
    for (const [path, body] of [
      [`${route}/events`, ending],
      [`${route}/heartbeat`, { everySeconds: 5 }],
    ]) {
      const { status, headers, body: problem } = await tenant.http('POST', path, body, pilotToken);
      expect([status, headers.get('retry-after'), problem.code]).toEqual([503, '1', 'database_unavailable']);
    }
    for (const name of ['subordinate_status', 'list_subordinates', 'orchestration_read_run_outputs']) {
      const { success, content } = await tenant.agent('lead', leadToken).attempt(name);
      expect([success, JSON.parse(content)]).toEqual([
        false,
        { error: 'database_unavailable', message: expect.any(String) },
      ]);
      const { result } = await overMcp(tenant.url, leadToken, 'tools/call', { name, arguments: {} });
      expect(result).toMatchObject({ isError: true, content: [{ text: content }] });
    }
  }
  expect((await tenant.http('GET', '/healthz')).status).toBe(200);
  expect((await tenant.http('GET', '/readyz')).status).toBe(503);

  stage.relay.admit();
  await until('the write is taken', async () => (await tenant.http('POST', `${route}/events`, ending)).status === 200);
  await until('the worker has projected it', async () => (await tenant.lead.see('Shop')).activity === 'idle');
  const { done, error } = await waited;
  expect(done || error === 'database_unavailable').toBe(true);
  expect([...stage.apis, ...stage.workers].map(({ alive }) => alive)).toEqual([true, true]);
});

test('with the worker down past the stall window, replies are stale and nobody is stalled', async () => {
  const tenant = await stage.workspace();
  const shop = await tenant.register('Shop', { config: { stallAfterSeconds: 2 } });
  await until('the start is projected', () =>
    shop.report(started()).then(async () => !(await tenant.lead.status()).stale),
  );
  stage.workers[0].signal('SIGKILL');
  await shop.report(event('run.progressed'));
  await tenant.register('Docs');
  await sleep(1500);
  await shop.report(event('run.ended', { outcome: 'completed' }));

  const status = await tenant.lead.status();
  expect(status).toMatchObject({
    total: 2,
    counts: { stalled: 0, working: 1, unknown: 1 },
    stale: { eventsBehind: 3 },
  });
  expect(await tenant.lead.tool('list_subordinates')).toMatchObject({ counts: status.counts, stale: status.stale });
  expect((await tenant.http('GET', '/metrics')).text).toMatch(/^muster_projection_lag_events 3$/m);

  await stage.workers[0].start();
  await until('it is current', async () => !(await tenant.lead.status()).stale);
  expect((await tenant.lead.see('Shop')).activity).toBe('idle');
});

test.concurrent.for(['serve', 'api', 'worker'])('%s on a busy port says so, and exits 1', async (command) => {
  const { port } = new URL(stage.apis[0].url);
  const { code, stderr } = await runCli([command, '--port', port], { env: { DATABASE_URL: stage.databaseUrl } });
  expect([code, stderr]).toEqual([1, expect.stringContaining(`muster: Port ${port} on 127.0.0.1 is in use.`)]);
});
