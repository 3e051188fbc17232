import { once } from 'node:events';
import { statSync } from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import { join } from 'node:path';
import { createEmptyDatabase, createTestDatabase, queryOnce } from '@muster/db/testing';
import { expect, onTestFinished, test } from 'vitest';
import { end, say, start } from '../../../../testing/index.ts';
import { runCli, serveMuster } from '../support/index.ts';

test('a stop ends the waits and exits 0; a restart keeps the tokens, and closed agents stay readable', async () => {
  const database = await createTestDatabase();
  onTestFinished(database.drop);
  const env = { DATABASE_URL: database.url };
  const first = await serveMuster({ env });
  const [closed, working] = [await first.register('Closed'), await first.register('Working')];
  await closed.report(start('r1'), say('Done.'), end());
  await first.lead.tool('orchestration_close_agent', { instanceId: 'Closed' });
  const polling = working.inbox(60_000);
  await expect.poll(async () => (await first.lead.see('Working')).canWork).toBe(true);
  expect([await first.stop(), await polling]).toEqual([0, []]);

  const second = await serveMuster({ home: first.home, env });
  onTestFinished(async () => void (await second.stop()));
  expect([second.opsToken, second.leadToken, second.runnerToken]).toEqual([
    first.opsToken,
    first.leadToken,
    first.runnerToken,
  ]);
  expect(statSync(join(second.dataDir, 'local.json')).mode & 0o777).toBe(0o600);
  expect(
    (await second.lead.tool('orchestration_read_agent', { instanceId: 'Closed' })).output.latestAssistantText,
  ).toBe('Done.');
  for (const statement of ["update events set type = 'x'", 'delete from events', 'truncate messages']) {
    await expect(queryOnce(database.url, statement)).rejects.toThrow('append-only');
  }
});

test('a separate process wants a migrated database, and says how to get one', async () => {
  const database = await createEmptyDatabase();
  onTestFinished(database.drop);
  const env = { DATABASE_URL: database.url };
  expect(await runCli(['api', '--port', '0'], { env })).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('muster migrate'),
  });
  expect((await runCli(['worker'])).stderr).toContain('DATABASE_URL is not set');
  const both = await Promise.all([runCli(['migrate'], { env }), runCli(['migrate'], { env })]);
  expect(both.map(({ code, stdout }) => [code, stdout.split(' ')[0]]).sort()).toEqual([
    [0, 'Applied'],
    [0, 'The'],
  ]);
});

test.for(['serve', 'api', 'worker'])('%s on a busy port says so, and exits 1', async (command) => {
  const [database, holder] = [await createTestDatabase(), createServer().listen(0, '127.0.0.1')];
  onTestFinished(() => database.drop().finally(() => holder.close()));
  await once(holder, 'listening');
  const { port } = holder.address() as AddressInfo;
  const { code, stderr } = await runCli([command, '--port', `${port}`], { env: { DATABASE_URL: database.url } });
  expect([code, stderr]).toEqual([1, expect.stringContaining(`muster: Port ${port} on 127.0.0.1 is in use.`)]);
});
