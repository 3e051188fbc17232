import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { afterAll, afterEach, beforeAll, expect, onTestFinished, test, vi } from 'vitest';
import { reachLocalPostgres, startLocalPostgres } from '../../src/launcher/index.ts';
import { queryOnce } from '../support/index.ts';

// mkdtemp gives mode 0700, so as root these tests also cross a folder that Postgres's account cannot enter.
const home = fs.mkdtempSync(join(tmpdir(), 'muster-test-'));
const dataDir = join(home, "Zoë's data");
const pidFile = join(dataDir, 'postgres', 'postmaster.pid');
const postmasterPid = () => Number.parseInt(fs.readFileSync(pidFile, 'utf8'), 10);
const expectData = async (url: string) => expect(await queryOnce(url, 'TABLE kept')).toEqual([{ word: 'é' }]);
const eventually = (check: () => unknown) => vi.waitFor(check, { timeout: 30_000 });

async function start(folder = dataDir) {
  const postgres = await startLocalPostgres(folder);
  onTestFinished(postgres.stop);
  return postgres;
}

async function startInAnotherProcess() {
  const launcher = new URL('../../src/launcher/index.ts', import.meta.url);
  const script = `import('${launcher}').then((l) => l.startLocalPostgres(process.argv[1])).then(() => process.stdout.end())`;
  const owner = spawn(process.execPath, ['--import', 'tsx', '--eval', script, dataDir]);
  await text(owner.stdout);
  return async () => {
    owner.kill('SIGKILL');
    await once(owner, 'exit');
  };
}

beforeAll(async () => {
  const postgres = await startLocalPostgres(dataDir);
  await queryOnce(postgres.url, "CREATE TABLE kept AS SELECT 'é' AS word");
  await postgres.stop();
});
afterEach(() => vi.unstubAllEnvs());
afterAll(() => fs.rmSync(home, { recursive: true, force: true }));

test('the cluster is durable, UTF-8 and closed to strangers', async () => {
  const { url } = await start();
  const settings = `SELECT current_setting('fsync') AS fsync, current_setting('synchronous_commit') AS commit,
    current_setting('listen_addresses') AS listens, length('é') AS length, 'É' ILIKE 'é' AS folds`;
  expect(await queryOnce(url, settings)).toEqual([
    { fsync: 'on', commit: 'on', listens: '127.0.0.1', length: 1, folds: true },
  ]);
  const guessed = Object.assign(new URL(url), { password: 'muster' }).href;
  await expect(queryOnce(guessed, 'SELECT 1')).rejects.toThrow('password authentication failed');
  expect(fs.statSync(join(dataDir, 'postgres.url')).mode & 0o777).toBe(0o600);
  expect(fs.statSync(home).mode & 0o777).toBe(0o700);
});

test('a second server on one data folder is refused, and the first goes on', async () => {
  const { url } = await start();
  await expect(startLocalPostgres(dataDir)).rejects.toThrow(`Another \`muster serve\` (process ${process.pid})`);
  await expectData(url);
});

test("a command borrows a server's cluster, or starts it for the moment", async () => {
  const server = await start();
  const guest = await reachLocalPostgres(dataDir);
  await guest.stop();
  await expectData(guest.url);
  await server.stop();

  const alone = await reachLocalPostgres(dataDir);
  const waitingServer = start();
  await expectData(alone.url);
  await alone.stop();
  await expectData((await waitingServer).url);
});

test('a killed Postgres comes back at the same URL', async () => {
  const { url } = await start();
  const killed = postmasterPid();
  process.kill(killed, 'SIGKILL');
  await eventually(() => expect(postmasterPid()).not.toBe(killed));
  await eventually(() => expectData(url));
});

test('Postgres stops when its Muster is killed', async () => {
  const kill = await startInAnotherProcess();
  expect(fs.existsSync(pidFile)).toBe(true);
  await kill();
  await eventually(() => expect(fs.existsSync(pidFile)).toBe(false));
});

test('a start straight after a kill works', async () => {
  await (await startInAnotherProcess())();
  await expectData((await start()).url);
});

test("a pid file that names another's process is dropped, and that process left alone", async () => {
  const bystander = spawn('cat');
  onTestFinished(() => void bystander.kill());
  fs.writeFileSync(pidFile, `${bystander.pid}\n`);
  await expectData((await start()).url);
  expect([bystander.exitCode, bystander.signalCode]).toEqual([null, null]);
});

test('a copy of a running data folder starts beside the original', async () => {
  const original = await start();
  const before = postmasterPid();
  fs.cpSync(dataDir, join(home, 'copy'), { recursive: true });
  const copy = await start(join(home, 'copy'));
  expect(copy.url).not.toBe(original.url);
  await expectData(copy.url);
  expect(postmasterPid()).toBe(before);
});

test('a port that has been taken meanwhile is given up', async () => {
  const port = Number(new URL(fs.readFileSync(join(dataDir, 'postgres.url'), 'utf8')).port);
  const squatter = createServer().listen(port, '127.0.0.1');
  onTestFinished(() => void squatter.close());
  await once(squatter, 'listening');
  await expectData((await start()).url);
});

test('a cluster of a version that is not installed is named, and left as it is', async () => {
  vi.stubEnv('MUSTER_PG_BIN', undefined);
  fs.mkdirSync(join(home, 'future', 'postgres'), { recursive: true });
  fs.writeFileSync(join(home, 'future', 'postgres', 'PG_VERSION'), '99\n');
  await expect(start(join(home, 'future'))).rejects.toThrow(/^.*made by Postgres 99.*muster setup.*$/);
  expect(fs.readdirSync(join(home, 'future', 'postgres'))).toEqual(['PG_VERSION']);
});

test('a wrong MUSTER_PG_BIN is named, and frees the folder', async () => {
  const right = process.env.MUSTER_PG_BIN;
  vi.stubEnv('MUSTER_PG_BIN', home);
  await expect(start()).rejects.toThrow(`MUSTER_PG_BIN is ${home}, which has no`);
  vi.stubEnv('MUSTER_PG_BIN', right);
  await expectData((await start()).url);
});
