import { expect, test, vi } from 'vitest';
import { musterForFile, start } from '../../../testing/index.ts';

const muster = musterForFile();
const PATIENCE = { timeout: 15_000, interval: 200 };

test('after an event was recorded a day ahead, a dead agent stalls and a live one is in contact', async () => {
  const workspace = await muster.workspace();
  const dead = await workspace.register('Dead', { config: { stallAfterSeconds: 1 } });
  const live = await workspace.register('Live');
  await muster.sql(`update log_heads set recorded_at = now() + interval '1 day' where workspace_id = ${workspace.id}`);
  await dead.report(start());
  await live.inbox();
  await vi.waitFor(
    async () => expect(await workspace.lead.see('Dead')).toMatchObject({ activity: 'stalled' }),
    PATIENCE,
  );
  expect(await workspace.lead.see('Live')).toMatchObject({ activity: 'idle' });
});

test('a heartbeat that was stamped a day ahead does not keep a dead agent in contact', async () => {
  const workspace = await muster.workspace();
  const dead = await workspace.register('Dead');
  await dead.report(start());
  const tomorrow = Date.now() + 86_400_000;
  await muster.sql(
    `insert into presence values (${workspace.id}, '${dead.instanceId}', ${tomorrow}, ${tomorrow}, 0.1, 0)`,
  );
  await vi.waitFor(
    async () => expect(await workspace.lead.see('Dead')).toMatchObject({ activity: 'stalled' }),
    PATIENCE,
  );
});
