import { expect, test } from 'vitest';
import { until } from '../../../../faults/rig/index.ts';
import { event } from '../support/index.ts';
import { started, type Tenant, useStage } from './stage.ts';

const stage = useStage();

async function scrape({ http }: Tenant) {
  const { text, headers } = await http('GET', '/metrics');
  expect(headers.get('content-type')).toMatch(/^text\/plain; version=0\.0\.4/);
  return Object.fromEntries([...text.matchAll(/^([^#\s]+) (\S+)$/gm)].map(([, name, value]) => [name, Number(value)]));
}

test("metrics count a workspace's own appends, lag and replies", async () => {
  const [tenant, other] = [await stage.workspace(), await stage.workspace()];
  const shop = await tenant.register('Shop');
  await until('the worker is level', async () => (await scrape(tenant)).muster_projection_lag_events === 0);
  const release = await stage.hold(`select from generations where workspace_id = ${tenant.id} for update`);
  const events = [{ ...started(), id: 'one' }, event('run.progressed', {}, { id: 'two' })];
  await shop.report(events);
  await shop.report(events);
  const { content } = await tenant.lead.attempt('subordinate_status');

  const behind = await scrape(tenant);
  expect(behind).toMatchObject({
    muster_events_appended_total: 3,
    muster_append_duration_seconds_count: 2,
    muster_projection_lag_events: 2,
    muster_fold_failures: 0,
    muster_tool_cap_hits_total: 0,
    'muster_tool_reply_bytes_sum{tool="subordinate_status"}': Buffer.byteLength(content),
  });
  expect(behind.muster_projection_lag_seconds).toBeGreaterThan(0.9);
  expect(behind.process_resident_memory_bytes).toBeGreaterThan(0);
  expect(await scrape(other)).toMatchObject({ muster_events_appended_total: 0, muster_projection_lag_events: 0 });

  await release();
  await expect
    .poll(() => scrape(tenant), { timeout: 20_000 })
    .toMatchObject({ muster_projection_lag_events: 0, muster_projection_lag_seconds: 0 });
});
