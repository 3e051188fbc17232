import { expect, test } from 'vitest';
import { event, musterForFile, start, type Workspace } from '../../../testing/index.ts';

const muster = musterForFile();

async function scrape({ http }: Workspace) {
  const { text, headers } = await http('GET', '/metrics');
  expect(headers.get('content-type')).toMatch(/^text\/plain; version=0\.0\.4/);
  return Object.fromEntries([...text.matchAll(/^([^#\s]+) (\S+)$/gm)].map(([, name, value]) => [name, Number(value)]));
}

test("metrics count a workspace's own appends, lag and replies", async () => {
  const [workspace, other] = [await muster.workspace(), await muster.workspace()];
  const shop = await workspace.register('Shop');
  await workspace.projected();
  const release = await muster.hold(`select from generations where workspace_id = ${workspace.id} for update`);
  const events = [{ ...start(), id: 'one' }, event('run.progressed', {}, { id: 'two' })];
  await shop.report(events);
  await shop.report(events);
  const { content } = await workspace.lead.attempt('subordinate_status');

  const behind = await scrape(workspace);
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
  await workspace.projected();
  expect(await scrape(workspace)).toMatchObject({ muster_projection_lag_events: 0, muster_projection_lag_seconds: 0 });
});
