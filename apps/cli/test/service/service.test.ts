import { execFileSync, spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { exposureWarning, ownUrl } from '../../src/server/address.ts';
import { MOST_LOG_BYTES, rotateLog } from '../../src/server/log-file.ts';
import { serveJob } from '../../src/service/job.ts';
import { launchd } from '../../src/service/launchd.ts';
import { systemd } from '../../src/service/systemd.ts';
import { runCli, scratchFolder, testWith } from '../support/index.ts';

const AWKWARD = `it's "100%h" $HOME \\n & <b>; ü`;
const jobIn = (dataDir: string, programs = [join('/opt', AWKWARD, 'node')]) =>
  serveJob({ dataDir, host: '127.0.0.1', port: 7421 }, programs, { PATH: '/bin', MUSTER_TOKEN: 'not carried' });

test("a service takes the server's settings along, and its files by their whole path", () => {
  const shell = { MUSTER_WEBHOOK_HOSTS: 'a.example', MUSTER_PRICES: 'prices.json' };
  const { env } = serveJob({ dataDir: '/data', host: '127.0.0.1', port: 7421 }, ['muster'], shell);
  expect(env).toMatchObject({ ...shell, MUSTER_PRICES: join(process.cwd(), 'prices.json') });
});

testWith('systemd-analyze')('systemd accepts the unit, and reads awkward paths as they are', () => {
  const home = scratchFolder();
  const [file, dataDir] = [join(home, 'muster.service'), join(home, AWKWARD)];
  fs.writeFileSync(file, systemd().define(jobIn(dataDir)));
  const verify = (env = {}) =>
    spawnSync('systemd-analyze', ['--user', 'verify', file], {
      encoding: 'utf8',
      env: { PATH: process.env.PATH, HOME: home, XDG_RUNTIME_DIR: home, ...env },
    });
  expect(verify()).toMatchObject({ status: 0, stderr: '' });
  const { stdout: parsed } = verify({ SYSTEMD_LOG_LEVEL: 'debug' });
  expect(parsed).toContain(`Environment: MUSTER_DATA_DIR=${dataDir}\n`);
  expect(parsed).not.toContain('not carried');
  // It prints the command quoted for a shell, and turns $$ into $ only as it starts it.
  const words = execFileSync('sh', ['-c', `printf '%s\\n' ${/Command Line: (.*)/.exec(parsed)?.[1]}`], {
    encoding: 'utf8',
  });
  expect(words.replaceAll('$$', '$').trim().split('\n')).toEqual(jobIn(dataDir).command);
});

test("the launchd agent's paths are text, and a line break is refused", () => {
  expect(launchd().define(jobIn(`/${AWKWARD}`))).toContain(
    `<string>/it's "100%h" $HOME \\n &amp; &lt;b&gt;; ü</string>`,
  );
  expect(() => jobIn('/a\nExecStartPre=/bin/true')).toThrow('control character');
});

test("the job's output goes to a private log, which rotates and keeps three old ones", () => {
  const dataDir = join(scratchFolder(), AWKWARD);
  const {
    command: [program, ...args],
    env,
  } = jobIn(dataDir, ['echo', AWKWARD.replace('\\n', '')]);
  execFileSync(program, args, { env });
  const log = join(dataDir, 'muster.log');
  expect(fs.readFileSync(log, 'utf8')).toBe(`${AWKWARD.replace('\\n', '')} serve --host=127.0.0.1 --port=7421\n`);
  expect(fs.statSync(log).mode & 0o077).toBe(0);

  const writer = fs.openSync(log, 'a');
  for (let round = 0; round < 5; round++) {
    fs.truncateSync(log, MOST_LOG_BYTES + round);
    rotateLog(log);
  }
  fs.writeSync(writer, 'later');
  fs.closeSync(writer);
  rotateLog(log);
  const sizes = fs.readdirSync(dataDir).map((name) => fs.statSync(join(dataDir, name)).size);
  expect(sizes).toEqual([5, MOST_LOG_BYTES + 4, MOST_LOG_BYTES + 3, MOST_LOG_BYTES + 2]);
});

/** Stand-ins on the PATH, which note their arguments. A restart writes local.json, as the server would. */
const STAND_IN = `#!/bin/sh
echo "$*" >> "$HOME/calls"
case "$*" in
  *restart*) touch "$HOME/running"; echo '{"url":"http://127.0.0.1:7421"}' > "$MUSTER_DATA_DIR/local.json" ;;
  *disable*) rm -f "$HOME/running" ;;
  *SubState*) [ -e "$HOME/running" ] && echo SubState=running || echo SubState=dead; echo UnitFileState=enabled ;;
  *enable-linger*) exit 1 ;;
esac`;

test.skipIf(process.platform !== 'linux')('install, status and uninstall, with lingering denied', async () => {
  const home = scratchFolder();
  for (const name of ['systemctl', 'loginctl']) fs.writeFileSync(join(home, name), STAND_IN, { mode: 0o755 });
  const env = { PATH: `${home}:${process.env.PATH}`, REDIS_URL: 'redis://:secret@127.0.0.1' };
  const service = (...args: string[]) => runCli(['service', ...args], { home, env });
  const unit = join(home, '.config/systemd/user/muster.service');

  const dry = await service('install', '--dry-run');
  expect(dry.stdout).toMatch(/ExecStart=.*"serve".*enable-linger/s);
  expect(dry.stdout).not.toContain('secret');
  expect(fs.readdirSync(home)).toEqual(['loginctl', 'systemctl']);

  expect(await service('install', '--port', '7421')).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('sudo loginctl enable-linger'),
  });
  expect(fs.statSync(unit).mode & 0o077).toBe(0);
  expect((await service('install', '--data-dir', join(home, 'other'))).stderr).toContain('serves another data folder');
  fs.rmSync(join(home, 'running'));
  expect(await service('status')).toMatchObject({
    code: 1,
    stdout: expect.stringContaining('installed, but not running'),
  });
  expect((await service('uninstall')).code).toBe(0);
  expect(fs.readdirSync(dirname(unit))).toEqual([]);
  expect(fs.readFileSync(join(home, 'calls'), 'utf8')).toMatch(
    /daemon-reload\n.*enable muster.service\n.*restart.*disable --now/s,
  );
});

test('only a host beyond loopback is warned of, and this machine gets an address that it can call', () => {
  const hosts = ['127.0.0.2', 'localhost', '::1', '0.0.0.0', '::', '127.example.com'];
  expect(hosts.map((host) => exposureWarning(host)?.includes('no TLS') ?? false)).toEqual([
    false,
    false,
    false,
    true,
    true,
    true,
  ]);
  expect(['0.0.0.0', '::', 'build-1'].map((host) => ownUrl(host, 7))).toEqual([
    'http://127.0.0.1:7',
    'http://[::1]:7',
    'http://build-1:7',
  ]);
});
