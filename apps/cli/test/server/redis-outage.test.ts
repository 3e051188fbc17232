import { expect } from 'vitest';
import { act, listenTo, testWith, until } from '../../../../testing/index.ts';
import { processesForFile } from './processes.ts';

const test = testWith('redis-server');
const processes = processesForFile({ redis: true });

test('a notice that waits for its next attempt outlives Redis', async (context) => {
  const workspace = await processes.workspace();
  const { receiver, deliveries } = await listenTo(workspace, context);
  receiver.answer = (response) => response.writeHead(503).end();
  await (await workspace.register('Shop')).report(act('deploy'));
  await until('an attempt has failed', async () => (await deliveries())[0]?.error);
  await processes.redis.program.stop();
  receiver.answer = (response) => response.end();
  await processes.redis.program.start();
  // Spares the test the wait for the next offer.
  await processes.sql('update webhook_deliveries set offer_at = now()');
  await expect.poll(deliveries, { timeout: 30_000 }).toMatchObject([{ state: 'delivered' }]);
});

test('a worker stops cleanly while Redis is away and a notice waits', async (context) => {
  const workspace = await processes.workspace();
  const { deliveries } = await listenTo(workspace, context);
  await processes.redis.program.stop();
  await (await workspace.register('Shop')).report(act('deploy'));
  await until('the notice is recorded', async () => (await deliveries())[0]);
  expect(await processes.workers[0].stop('SIGTERM')).toBe(0);
});
