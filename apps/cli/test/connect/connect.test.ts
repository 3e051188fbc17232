import { execSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import {
  chmodSync,
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { createServer } from 'node:http';
import { dirname, join } from 'node:path';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { checkPilotSetup } from '@muster/pilot';
import { parse } from 'smol-toml';
import { expect, onTestFinished, test } from 'vitest';
import { connectionFor } from '../../../../packages/pilot/src/state/connections.ts';
import { runCli, scratchEnv, scratchFolder, scratchRepository, serveMuster } from '../support/index.ts';

const OWN_HOOK = { matcher: 'Bash', hooks: [{ type: 'command', command: 'lint' }] };
const OWN_FILES = {
  '.claude/settings.json': `${JSON.stringify({ model: 'café', hooks: { Stop: [OWN_HOOK] }, permissions: { allow: ['Read'], ask: [] } }, null, '\t')}\n`,
  '.claude.json': `${JSON.stringify({ mcpServers: { db: { command: 'db' } } }, null, 2)}\n`,
  '.codex/hooks.json': `${JSON.stringify({ hooks: { Stop: [OWN_HOOK] } }, null, 4)}\n`,
  '.codex/config.toml': '# Mine\nmodel = "o" # fast\n\n[mcp_servers.db]\ncommand = "db"\n',
};

/** A scratch HOME whose name a shell would trip on. */
function user(files = OWN_FILES) {
  const home = join(scratchFolder(), "Zoë's $HOME");
  const write = (name, text) => {
    mkdirSync(dirname(join(home, name)), { recursive: true });
    writeFileSync(join(home, name), text);
  };
  mkdirSync(home);
  for (const [name, text] of Object.entries(files)) write(name, text);
  const read = (name) => readFileSync(join(home, name), 'utf8');
  const names = () => readdirSync(home, { recursive: true }).filter((name) => statSync(join(home, name)).isFile());
  return {
    home,
    write,
    read,
    json: (name) => JSON.parse(read(name)),
    files: () => Object.fromEntries(names().map((name) => [name, read(name)])),
    muster: (...args) => runCli(args, { home }),
    failing: async () => (await checkPilotSetup(scratchEnv(home))).filter(({ ok }) => !ok),
  };
}

async function toolsOf({ command, args, env }) {
  const client = new Client({ name: 'test', version: '1' });
  await client.connect(new StdioClientTransport({ command, args, env: { HOME: scratchFolder(), ...env } }));
  onTestFinished(() => client.close());
  return client;
}

test('connect keeps what was there, is idempotent, and disconnect restores every byte', async () => {
  const { muster, files, json, read } = user();
  expect((await muster('connect', '--dry-run')).stdout).toContain('Would write');
  expect(files()).toEqual(OWN_FILES);

  expect((await muster('connect')).stdout).toContain('Codex runs no hook until you have reviewed it');
  expect(json('.claude/settings.json').hooks.Stop).toEqual([
    OWN_HOOK,
    { hooks: [expect.objectContaining({ timeout: 3 })] },
  ]);
  expect(json('.claude/settings.json').permissions.allow).not.toContain('mcp__muster__stop_work');
  expect(Object.keys(json('.claude.json').mcpServers)).toEqual(['db', 'muster_pilot', 'muster']);
  expect(read('.codex/config.toml')).toContain(OWN_FILES['.codex/config.toml']);
  expect(read('.codex/config.toml')).not.toContain('trust');

  const connected = files();
  expect((await muster('connect')).stdout).toContain('Nothing to change.');
  expect(files()).toEqual(connected);
  await muster('connect', '--allow-orders');
  expect(json('.claude/settings.json').permissions.allow).toContain('mcp__muster__stop_work');
  await muster('disconnect');
  expect(files()).toEqual(OWN_FILES);
});

test('a mode is kept whatever the umask, and so is a link to a file not yet made', async () => {
  const { muster, home, json } = user({ '.claude/settings.json': '{"model":"o"}', 'dotfiles/keep': '' });
  chmodSync(join(home, '.claude/settings.json'), 0o666);
  symlinkSync('dotfiles/claude.json', join(home, '.claude.json'));
  await muster('connect', 'claude-code');
  expect(statSync(join(home, '.claude/settings.json')).mode & 0o777).toBe(0o666);
  expect(Object.keys(json('dotfiles/claude.json').mcpServers)).toContain('muster');
});

test('a read-only settings file stops everything, with the cause', async () => {
  const { muster, home, files } = user();
  chmodSync(join(home, '.codex/config.toml'), 0o444);
  expect(await muster('connect')).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('config.toml is read-only'),
  });
  expect(files()).toEqual(OWN_FILES);
});

test('connecting one repository keeps the privacy chosen for all', async () => {
  const { muster, home } = user();
  const { dir } = scratchRepository('shop', home);
  const inShop = () => connectionFor(join(home, 'data'), 'codex', dir);
  await muster('connect', 'codex', '--repo', dir, '--wake');
  await muster('connect', 'codex', '--private');
  expect(inShop()).toMatchObject({ wake: true, private: true });
  await muster('connect', 'codex', '--repo', dir, '--no-private');
  expect(inShop().private).toBe(false);
});

test('a byte-order mark, CRLF, an empty file and a link are taken as they come', async () => {
  const crlf = OWN_FILES['.codex/config.toml'].replaceAll('\n', '\r\n');
  const { muster, home, read, json } = user({
    '.claude/settings.json': '\ufeff{\r\n "model": "o"\r\n}\r\n\r\n',
    '.claude.json': '',
    'dotfiles/codex.toml': crlf,
  });
  mkdirSync(join(home, '.codex'));
  symlinkSync('../dotfiles/codex.toml', join(home, '.codex/config.toml'));
  expect((await muster('connect')).code).toBe(0);
  expect(json('.claude/settings.json').model).toBe('o');
  expect(read('dotfiles/codex.toml')).toContain('[mcp_servers.muster]\r\n');
  await muster('disconnect');
  expect([read('dotfiles/codex.toml'), lstatSync(join(home, '.codex/config.toml')).isSymbolicLink()]).toEqual([
    crlf,
    true,
  ]);
});

test.each([
  ['.claude/settings.json', '{\n "a": 1,\n}', /not JSON.*line 3/],
  ['.claude/settings.json', '{"hooks": []}', /"hooks" that is not an object/],
  ['.codex/hooks.json', Buffer.from('{"a":"\xe9"}', 'latin1'), /UTF-8/],
  ['.codex/config.toml', 'a = 1\nmodel = \n', /not TOML.*line 2/],
  ['.codex/config.toml', 'mcp_servers = { db = { command = "db" } }', /inline/],
  ['.claude.json', '{"mcpServers":{"muster":{"command":"other"}}}', /another MCP server named "muster"/],
])('a bad %s (%s) stops everything, with the cause', async (name, text, cause) => {
  const { muster, files } = user({ ...OWN_FILES, [name]: text });
  const before = files();
  const { code, stderr } = await muster('connect');
  expect([code, stderr.includes(name), files()]).toEqual([1, true, before]);
  expect(stderr).toMatch(cause);
});

test.each([
  [['cursor']],
  [['--repo', 'missing']],
  [['--token', 'x']],
  [['--url', 'example', '--token', 'x']],
  [['--url', 'URL']],
  [['--url', 'URL', '--token', 'x', '--as', 'both']],
])('connect %j is a wrong call', async (args) => {
  const server = createServer((_, response) => response.end()).listen(0, '127.0.0.1');
  onTestFinished(() => server.close());
  await once(server, 'listening');
  const words = args.map((word) => word.replace('URL', `http://127.0.0.1:${server.address().port}`));
  expect((await user().muster('connect', ...words)).code).toBe(2);
});

test("one repository is connected without dirtying it or touching the user's hooks", async () => {
  const { muster, home, read, json } = user();
  const repo = scratchRepository('shop', home);
  const excluded = read('shop/.git/info/exclude');
  await muster('connect', '--repo', 'shop', '--as', 'pilot');
  expect(Object.keys(json('.claude.json').projects[repo.dir].mcpServers)).toEqual(['muster_pilot']);
  expect(json('shop/.codex/hooks.json').hooks.Stop).toHaveLength(1);
  expect([repo.sh('git status --porcelain'), read('.claude/settings.json')]).toEqual([
    '',
    OWN_FILES['.claude/settings.json'],
  ]);
  await muster('disconnect', '--repo', 'shop');
  expect([existsSync(join(repo.dir, '.codex/hooks.json')), read('shop/.git/info/exclude')]).toEqual([false, excluded]);
});

test("the installed hook and servers reach another machine's Muster, and no settings hold a token", async () => {
  const server = await serveMuster();
  onTestFinished(() => server.stop());
  const { muster, home, files, json, read } = user();
  const rejected = await muster('connect', '--url', server.url, '--token', 'wrong');
  expect([rejected.code, files()]).toEqual([1, OWN_FILES]);
  await muster('connect', '--url', server.url, '--token', server.runnerToken, '--lead-token', server.leadToken);
  const holders = Object.keys(files()).filter((name) => read(name).includes('mst_'));
  expect(holders.map((name) => [name.startsWith('data/'), statSync(join(home, name)).mode & 0o777])).toEqual([
    [true, 0o600],
  ]);

  const input = JSON.stringify({ session_id: 's', hook_event_name: 'SessionStart', cwd: scratchRepository().dir });
  const { command } = json('.codex/hooks.json').hooks.SessionStart[0].hooks[0];
  expect(execSync(command, { input, env: { PATH: process.env.PATH, HOME: home }, encoding: 'utf8' })).toContain(
    'report_work',
  );

  const servers = parse(read('.codex/config.toml')).mcp_servers;
  const roster = await (await toolsOf(servers.muster)).callTool({ name: 'list_subordinates', arguments: {} });
  expect(JSON.parse(roster.content[0].text).roster.idle).toEqual(['shop']);
  const pilot = await toolsOf(servers.muster_pilot);
  expect((await pilot.listTools()).tools.map(({ name }) => name)).toEqual(['report_work', 'ask_lead']);
  expect((await pilot.callTool({ name: 'report_work', arguments: { key: '#4' } })).content[0].text).toContain('#4');

  await muster('disconnect');
  expect(JSON.stringify(files())).not.toContain('mst_');
});

test('the checks find untrusted, missing and broken hooks, each with its remedy', async () => {
  const { muster, home, json, read, write, failing } = user();
  expect(await failing()).toEqual([]);
  await muster('connect');
  expect(await failing()).toMatchObject([{ name: 'trust (codex)', remedy: expect.stringContaining('codex') }]);

  const reviews = Object.entries(json('.codex/hooks.json').hooks).map(([event, groups]) => {
    const event_name = event.replace(/\B[A-Z]/g, '_$&').toLowerCase();
    const { command } = groups.at(-1).hooks[0];
    const reviewed = JSON.stringify({ event_name, hooks: [{ async: false, command, timeout: 3, type: 'command' }] });
    const key = JSON.stringify(`${home}/.codex/hooks.json:${event_name}:${groups.length - 1}:0`);
    return `[hooks.state.${key}]\ntrusted_hash = "sha256:${createHash('sha256').update(reviewed).digest('hex')}"\n`;
  });
  write('.codex/config.toml', read('.codex/config.toml') + reviews.join(''));
  await muster('connect', '--as', 'pilot', '--private');
  expect(await failing()).toEqual([]);

  write('.claude/settings.json', read('.claude/settings.json').replaceAll('/dist/', '/gone/'));
  write('.codex/hooks.json', '{}');
  expect((await failing()).map(({ detail }) => detail)).toEqual([
    expect.stringContaining('no longer there'),
    expect.stringContaining('has no Muster hook for SessionStart'),
  ]);
});
