import { expect, test } from 'vitest';
import { until } from '../../../../faults/rig/index.ts';
import { act, listenTo } from '../webhooks/owner.ts';
import { useStage } from './stage.ts';

const stage = useStage();

test('a connection that drops while a queue on Postgres opens ends no process, and the queue works later', async (context) => {
  const tenant = await stage.workspace();
  // BullMQ reads this table as it opens a queue, which the first webhook and the first rebuild make it do.
  const release = await stage.hold('lock table bullmq.migration');
  const owner = await listenTo(tenant, context);
  await tenant.http('POST', '/v1/rebuilds');
  const waiting = "select from pg_locks where relation = 'bullmq.migration'::regclass and not granted";
  await until('both processes are opening a queue', async () => (await stage.sql(waiting)).length >= 2);
  stage.relay.cut();
  await release();

  await until('the API is ready', async () => (await tenant.http('GET', '/readyz')).status === 200, 10_000);
  await (await tenant.register('Shop')).report(act('deploy'));
  expect(await owner.heard(1)).toMatchObject([{ type: 'act.irreversible' }]);
  expect([...stage.apis, ...stage.workers].map(({ alive }) => alive)).toEqual([true, true]);
});
