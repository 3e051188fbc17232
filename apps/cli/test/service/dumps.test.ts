import fs from 'node:fs';
import { join } from 'node:path';
import { migrate } from '@muster/db';
import { listDumps, restoreDump, takeDump } from '@muster/db/dumps';
import { type LocalPostgres, runClientTool, startLocalPostgres } from '@muster/db/launcher';
import { afterAll, beforeAll, expect, onTestFinished, test, vi } from 'vitest';
import { musterForTest, start } from '../../../../testing/index.ts';
import { dumpsFinding } from '../../src/ops/doctor/check-upkeep.ts';
import { startUpkeep } from '../../src/server/upkeep.ts';
import { runCli, scratchFolder, serveMuster } from '../support/index.ts';

let dataDir: string;
let postgres: LocalPostgres;
beforeAll(async () => {
  dataDir = join(scratchFolder(), `it's 100% "data"`);
  postgres = await startLocalPostgres(dataDir);
  await migrate(postgres.url);
});
afterAll(() => postgres.stop());

test('a server that finds its dumps old makes one, keeps seven, and doctor follows', async () => {
  fs.mkdirSync(join(dataDir, 'dumps'));
  const old = Array.from({ length: 7 }, (_, day) => `muster-2020-01-0${day + 1}T00-00-00Z.dump`);
  for (const name of [...old, 'muster-2999-01-01T00-00-00Z.dump', 'mine.dump'])
    fs.writeFileSync(join(dataDir, 'dumps', name), '');
  expect(await dumpsFinding(dataDir)).toMatchObject({ ok: false });
  const wrongPassword = Object.assign(new URL(postgres.url), { password: 'wrong' }).href;
  await expect(takeDump(dataDir, wrongPassword)).rejects.toThrow('password');
  expect(await dumpsFinding(dataDir)).toMatchObject({ ok: false, detail: expect.stringContaining('password') });
  expect(listDumps(dataDir)).toHaveLength(8);

  const log = { info: vi.fn(), error: vi.fn() };
  const stop = startUpkeep(dataDir, postgres.url, log, 10);
  await vi.waitFor(() => expect(log.info).toHaveBeenCalled(), { timeout: 30_000 }).finally(stop);
  expect(fs.readdirSync(join(dataDir, 'dumps'))).toEqual([
    'mine.dump',
    ...old.slice(1),
    expect.stringMatching(/Z\.dump$/),
  ]);
  expect(await dumpsFinding(dataDir)).toMatchObject({ ok: true });
});

test('a restored server has the log, and takes the old tokens, from this machine and a second one', async () => {
  const before = await musterForTest({ databaseUrl: postgres.url });
  await (await before.register('Shop')).report(start());
  const [home, file] = [scratchFolder(), await takeDump(dataDir, postgres.url)];
  expect(await runCli(['restore', file], { home })).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('default: 3 events'),
  });

  const local = await serveMuster({ home, ownCluster: true, args: ['--host', 'localhost'] });
  onTestFinished(() => local.stop());
  expect(await local.allEvents()).toEqual(await before.allEvents());

  const second = { home: scratchFolder() };
  const connect = (...tokens: string[]) =>
    runCli(['connect', 'claude-code', '--url', local.url, '--token', ...tokens], second);
  await connect(before.runnerToken);
  expect((await runCli(['status'], second)).stderr).toMatch(/needs the Lead's token.*--lead-token/);
  await connect(before.runnerToken, '--lead-token', before.leadToken);
  await runCli(['report', 'run', 'start', 'Build', '--name', 'Far'], second);
  const [status, events, doctor] = await Promise.all(
    ['status', 'events', 'doctor'].map((name) => runCli([name], second)),
  );
  for (const name of ['Shop', 'Far']) expect(status.stdout).toMatch(new RegExp(`${name} +working`));
  expect(events.stderr).toContain('needs its ops token');
  expect(doctor.stdout).toContain(`ok    server (${local.url})`);
});

test('anything but a whole dump into a folder with no database is refused, and leaves nothing', async () => {
  const [folder, whole] = [scratchFolder(), await takeDump(dataDir, postgres.url)];
  const [file, target] = [join(folder, 'file'), join(folder, 'new')];
  const refusal = () =>
    restoreDump(target, file).then(
      () => 'restored',
      (error) => error.message,
    );
  await expect(restoreDump(dataDir, whole)).rejects.toThrow('has a database already');
  expect(await refusal()).toContain('no such file');
  fs.writeFileSync(file, '{"format":"muster-export","version":1}');
  expect(await refusal()).toContain('muster import');
  fs.writeFileSync(file, '');
  expect(await refusal()).toContain('not a dump');
  await runClientTool('pg_dump', ['--format=custom', '--schema-only', `--file=${file}`], postgres);
  expect(await refusal()).toContain('not a whole dump');
  fs.writeFileSync(file, fs.readFileSync(whole).subarray(0, -300));
  expect(await refusal()).toMatch(/end of file.*Nothing was changed/);
  expect(fs.readdirSync(folder)).toEqual(['file']);
});
