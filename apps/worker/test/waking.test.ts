import { promiseHooks } from 'node:v8';
import { openDatabase } from '@muster/db';
import { pino } from 'pino';
import { expect, test } from 'vitest';
import { createTestDatabase } from '../../../db/test/support/index.ts';
import { startProjecting } from '../src/projection/start-projecting.ts';

test('waking a projector that is at work leaves nothing waiting on it', async ({ onTestFinished }) => {
  const { url, drop } = await createTestDatabase();
  const db = openDatabase(url);
  const queues = { databaseUrl: url, onError: () => {} };
  const projecting = await startProjecting({ db, queues, log: pino({ enabled: false }) });
  onTestFinished(async () => {
    await projecting.stop();
    await db.destroy();
    await drop();
  });

  projecting.wake(1);
  let promises = 0;
  const stopCounting = promiseHooks.onInit(() => promises++);
  for (let append = 0; append < 1000; append++) projecting.wake(1);
  stopCounting();
  expect(promises).toBe(0);
});
