import { Redis } from 'ioredis';
import { expect } from 'vitest';
import { event, start, testWith, until } from '../../../../testing/index.ts';
import { processesForFile } from './processes.ts';

const test = testWith('redis-server');
const processes = processesForFile({ apis: 2, workers: 2, redis: true });

const projected = ({ id }) =>
  until('the log is projected', async () => {
    const [{ level }] = await processes.sql(`
      select checkpoint = position as level from generations join log_heads using (workspace_id)
      where workspace_id = ${id} and state = 'live'`);
    return level;
  });

test('events that arrive while the listening connections are down are projected with no further append', async () => {
  const workspace = await processes.workspace();
  const shop = await workspace.register('Shop');
  const listeners = "from pg_stat_activity where datname = current_database() and application_name = 'muster listener'";
  await processes.redis.program.stop();
  expect(await processes.sql(`select pg_terminate_backend(pid) ${listeners}`)).toHaveLength(2);
  await shop.report(start());
  await projected(workspace);
  expect((await workspace.via(1).lead.see('Shop')).activity).toBe('working');
  await processes.redis.program.start();
  await expect.poll(() => processes.sql(`select pid ${listeners}`), { timeout: 10_000 }).toHaveLength(2);
});

test('Redis restarts empty: workers take jobs again, and nothing is lost', async ({ onTestFinished }) => {
  const workspace = await processes.workspace();
  const shop = await workspace.register('Shop');
  await processes.redis.program.stop();
  await shop.report(start());
  await processes.redis.program.start();

  const redis = new Redis(processes.redis.url);
  onTestFinished(() => redis.disconnect());
  await until('a worker completes a wake-up', async () => {
    await shop.report(event('run.progressed'));
    return (await redis.xrange('bull:wake:events', '-', '+')).some(([, fields]) => fields.includes('completed'));
  });
  await projected(workspace);
  expect((await workspace.lead.see('Shop')).latest).toBe('Fix the cart');
});

test('every process drains and exits 0, with Redis away too', async () => {
  await processes.redis.program.stop();
  const codes = await Promise.all([...processes.apis, ...processes.workers].map((program) => program.stop('SIGTERM')));
  expect(codes).toEqual([0, 0, 0, 0]);
});
