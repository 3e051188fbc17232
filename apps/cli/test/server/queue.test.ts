import { expect, test } from 'vitest';
import { act, listenTo, until } from '../../../../testing/index.ts';
import { processesForFile } from './processes.ts';

const processes = processesForFile();

test('a connection that drops while a queue on Postgres opens ends no process, and the queue works later', async (context) => {
  const workspace = await processes.workspace();
  // BullMQ reads this table as it opens a queue, which the first webhook and the first rebuild make it do.
  const release = await processes.hold('lock table bullmq.migration');
  const owner = await listenTo(workspace, context);
  await workspace.http('POST', '/v1/rebuilds');
  await until('both processes are opening a queue', async () => (await processes.waitingFor('bullmq.migration')) >= 2);
  processes.relay.cut();
  await release();

  await until('the API is ready', async () => (await workspace.http('GET', '/readyz')).status === 200, 10_000);
  await (await workspace.register('Shop')).report(act('deploy'));
  expect(await owner.heard(1)).toMatchObject([{ type: 'act.irreversible' }]);
  expect([...processes.apis, ...processes.workers].map(({ alive }) => alive)).toEqual([true, true]);
});
