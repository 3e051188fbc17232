import { existsSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { createEmptyDatabase } from '@muster/db/testing';
import { expect, onTestFinished, test, vi } from 'vitest';
import { type CliResult, runCli, scratchFolder } from '../support/index.ts';
import { musterWithCli } from '../support/with-cli.ts';
import { serveForTest, succeeded } from './support.ts';

function faultsOf({ code, stdout }: CliResult) {
  const faults = JSON.parse(stdout).checks.filter(({ ok }: { ok: boolean }) => !ok);
  expect(code).toBe(1);
  for (const { remedy } of faults) expect(remedy).toBeTruthy();
  return Object.fromEntries(faults.map(({ name, detail }: Record<string, string>) => [name, detail]));
}

/** The port of a server of this test's own, which hangs up on everyone. */
async function deafPort() {
  const server = createServer((socket) => socket.destroy());
  await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve));
  onTestFinished(() => void server.close());
  return (server.address() as { port: number }).port;
}

test('doctor passes a sound install, and names a stopped server and its lag', async () => {
  const muster = await serveForTest({ ownCluster: true });
  const names = succeeded(await muster.cli(['doctor'])).match(/(?<=^ok {4})\w+/gm);
  expect(names).toEqual([
    'server',
    'postgres',
    'migrations',
    'clock',
    'queue',
    'views',
    'lag',
    'fold',
    'disk',
    'dumps',
    'service',
    'spool',
    'hooks',
    'pull',
  ]);
  await muster.stop();
  expect(Object.keys(faultsOf(await muster.cli(['doctor', '--json'])))).toEqual(['server']);
});

test('doctor names a poisoned event, views that are behind or of another release, and a queue that is down', async () => {
  const muster = await musterWithCli();
  const append = (position: number) =>
    muster.sql(`insert into events values (${position}, now(), now() - interval '1 hour', 1, 1, 'lead', null, null, 'run.started', '{}');
      update log_heads set position = ${position}`);
  await append(2);
  await vi.waitFor(async () => expect(await muster.sql('select from fold_failures')).toHaveLength(1), {
    timeout: 20_000,
  });
  await muster.sql('update generations set fold_version = 999');
  await append(3);
  const env = { REDIS_URL: `redis://127.0.0.1:${await deafPort()}`, MUSTER_TOKEN: 'wrong' };
  expect(faultsOf(await muster.cli(['doctor', '--json'], { env }))).toMatchObject({
    server: expect.stringContaining('does not know the token'),
    queue: expect.stringContaining('Redis cannot be reached'),
    'views (default)': expect.stringContaining('newer Muster'),
    'lag (default)': expect.stringContaining('1 event and 3,6'),
    'fold (default)': expect.stringContaining('position 2, of lead'),
  });
});

test('doctor names a database that is away or not migrated, and creates nothing', async () => {
  const database = await createEmptyDatabase();
  onTestFinished(database.drop);
  const home = scratchFolder();
  const doctor = async (DATABASE_URL?: string) =>
    faultsOf(await runCli(['doctor', '--json'], { home, env: { DATABASE_URL } }));
  expect((await doctor(database.url)).migrations).toContain('Not applied: 001');
  expect(Object.keys(await doctor(`postgres://127.0.0.1:${await deafPort()}/muster`))).toEqual(['postgres']);
  expect(Object.keys(await doctor())).toEqual(['server']);
  expect(existsSync(join(home, 'data', 'postgres'))).toBe(false);
});
