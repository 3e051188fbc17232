import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { buildProgram } from '../../src/program.ts';
import { runCli, scratchFolder } from '../support/index.ts';

test('--version is the version of the package', async () => {
  const { version } = JSON.parse(readFileSync('package.json', 'utf8'));
  expect(await runCli(['--version'])).toMatchObject({ code: 0, stdout: `${version}\n` });
});

test('every command has help with an example', async () => {
  const withDescendants = (command) => [command, ...command.commands.flatMap(withDescendants)];
  const commands = withDescendants(buildProgram());
  expect(commands.map((command) => command.name())).toEqual(expect.arrayContaining(['serve', 'revoke']));
  const example = /\nExample:\n.*muster/s;
  for (const command of commands) {
    let help = '';
    command.configureOutput({ writeOut: (text) => (help += text) }).outputHelp();
    expect(help, command.name()).toMatch(example);
  }
  for (const words of [[], ['hook'], ['token', 'create']])
    expect(await runCli([...words, '--help'])).toMatchObject({ code: 0, stdout: expect.stringMatching(example) });
});

test('a wrong call exits 2', async () => {
  for (const args of [['stats'], ['status', '--jsno'], ['demo', '--agents', 'many'], ['token', 'create', 'agent']]) {
    expect(await runCli(args)).toMatchObject({ code: 2, stdout: '' });
  }
});

test('setup finds the Postgres that is there', async () => {
  const { code, stdout, stderr } = await runCli(['setup']);
  expect([code, stdout, stderr]).toEqual([0, expect.stringMatching(/^Postgres \d+ is ready/), '']);
});

test('with nothing to install with, setup names the one command to run, and serve names setup', async () => {
  const home = scratchFolder();
  mkdirSync(join(home, 'data', 'postgres'), { recursive: true });
  writeFileSync(join(home, 'data', 'postgres', 'PG_VERSION'), '99\n');
  // A PATH with no installer on it.
  symlinkSync('/usr/bin/id', join(home, 'id'));
  const setup = await runCli(['setup'], { home, env: { PATH: home, MUSTER_PG_BIN: undefined } });
  expect([setup.code, setup.stderr]).toEqual([1, expect.stringMatching(/^muster: Postgres 99 .* Run `.*99`\.\n$/)]);
  const serve = await runCli(['serve', '--port', '0'], { home, env: { MUSTER_PG_BIN: undefined } });
  expect([serve.code, serve.stderr]).toEqual([1, expect.stringMatching(/^muster: .*`muster setup`.*\n$/)]);
});
