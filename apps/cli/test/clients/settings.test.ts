import { spawnSync } from 'node:child_process';
import { mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { applyEdit, checkPilotSetup, clientNamed, planConnection } from '@muster/pilot';
import { describe, expect, onTestFinished, test } from 'vitest';
import { parseCommentedSettings } from '../../../../packages/pilot/src/clients/common/json-settings.ts';
import { musterForTest, scratchFolder, scratchRepository } from '../../../../testing/index.ts';
import { musterBin } from '../support/index.ts';

const OWN_HOOK = '{ "hooks": [{ "type": "command", "command": "lint" }] }';
const COMMENTED = (event) =>
  `// Mine\r\n{\r\n\t"theme": "café", // dark\r\n\t"hooks": { "${event}": [${OWN_HOOK}] },\r\n\t/* "a": 1, */\r\n\t"mcpServers": {\r\n\t\t"db": { "command": "db" }\r\n\t}\r\n}`;

/** Each client's settings as a user has them. */
const OWN_FILES = {
  gemini: { '.gemini/settings.json': COMMENTED('AfterAgent') },
  qwen: { '.qwen/settings.json': COMMENTED('Stop') },
  copilot: { '.copilot/mcp-config.json': COMMENTED('Stop'), '.copilot/hooks/mine.json': '{"version":1}' },
  opencode: { '.config/opencode/opencode.jsonc': '{ "model": "m", } // mine' },
};

function user(name, own = {}, home = scratchFolder()) {
  const env = { HOME: home, MUSTER_DATA_DIR: join(home, 'data'), PATH: process.env.PATH };
  const write = (file, text) => {
    mkdirSync(dirname(join(home, file)), { recursive: true });
    writeFileSync(join(home, file), text);
  };
  for (const [file, text] of Object.entries(own)) write(file, text);
  async function change(wanted, folder?: string) {
    const clients = [clientNamed(name)];
    const { edits } = await planConnection({
      clients,
      folder,
      wanted,
      dataDir: env.MUSTER_DATA_DIR,
      script: musterBin,
      env,
    });
    edits.forEach(applyEdit);
    return edits;
  }
  const read = (file) => readFileSync(join(home, file), 'utf8');
  const names = () => readdirSync(home, { recursive: true }).filter((file) => statSync(join(home, file)).isFile());
  return {
    home,
    write,
    read,
    connect: (wanted = {}, folder?: string) => change({ role: 'both', ...wanted }, folder),
    disconnect: (folder?: string) => change(undefined, folder),
    files: () => Object.fromEntries(names().map((file) => [file, read(file)])),
    settings: (file) => parseCommentedSettings(join(home, file)),
    failing: async () => (await checkPilotSetup(env)).filter(({ ok }) => !ok).map(({ detail }) => detail),
  };
}

describe.each(Object.entries(OWN_FILES))('%s', (name, own) => {
  test('keeps comments and other settings through every change of role, and leaves the same bytes behind', async () => {
    const { connect, disconnect, files, failing } = user(name, own);
    await connect();
    const connected = files();
    expect([await failing(), await connect()]).toEqual([[], []]);
    await connect({ role: 'lead', allowOrders: true });
    expect(JSON.stringify(files())).not.toContain('--data-dir');
    await connect({ role: 'pilot' });
    expect(JSON.stringify(files())).not.toMatch(/--ceiling|stop_work|subordinate_status/);
    await connect();
    expect(Object.keys(files()).sort()).toEqual(Object.keys(connected).sort());
    await disconnect();
    expect(files()).toEqual(own);
  });

  test('connects one repository without dirtying it, and the checks notice that Muster has moved', async () => {
    const { home, connect, disconnect, failing } = user(name);
    const { dir, sh } = scratchRepository('shop', home);
    const edits = await connect({}, dir);
    expect(sh('git status --porcelain')).toBe('');
    for (const edit of edits) applyEdit({ ...edit, text: edit.text.replaceAll(dirname(musterBin), '/moved') });
    expect(await failing()).toEqual([expect.stringContaining('/moved/muster.cjs, which is no longer there')]);
    await disconnect(dir);
    expect(sh('git status --porcelain --ignored')).toBe('');
  });
});

test.each([
  ['gemini', '.gemini/settings.json', (hooks) => hooks.BeforeTool[0].hooks[0]],
  ['qwen', '.qwen/settings.json', (hooks) => hooks.PreToolUse[0].hooks[0]],
  ['copilot', '.github/hooks/muster.json', (hooks) => hooks.PreToolUse[0]],
  ['claude-code', '.claude/settings.local.json', (hooks) => hooks.PreToolUse[0].hooks[0]],
])("a repository's hook for %s blocks no agent once Node has moved", async (name, file, entryIn) => {
  const { home, connect, settings } = user(name);
  await connect({}, scratchRepository('shop', home).dir);
  const command = entryIn(settings(`shop/${file}`).hooks).command.replace(/^\S+/, '/moved/node');
  expect(spawnSync('sh', ['-c', command], { encoding: 'utf8' })).toMatchObject({ status: 0, stdout: '' });
});

test("the checks name a repository's Claude Code hooks that could block Copilot CLI, once that is installed", async () => {
  const { home, connect, read, write, failing } = user('claude-code');
  const { dir } = scratchRepository('shop', home);
  const file = 'shop/.claude/settings.local.json';
  const risks = async () => (await failing()).filter((detail) => detail.includes('would deny every tool'));
  await connect({}, dir);
  write(file, read(file).replaceAll(' || true', ''));
  write('.copilot/config.json', '{}');
  expect(await risks()).toHaveLength(1);
  await connect({}, dir);
  expect(await risks()).toEqual([]);
});

test("OpenCode's loader gives no hooks once Muster has moved, and a plugin of the user's is never replaced", async () => {
  const { home, connect, read, write } = user('opencode');
  const file = '.config/opencode/plugins/muster.js';
  await connect();
  write('moved.mjs', read(file).replaceAll(dirname(musterBin), '/moved'));
  write('here.mjs', read(file));
  const script = `for (const url of process.argv.slice(1)) console.log('event' in await (await import(url)).Muster({}))`;
  const urls = ['moved.mjs', 'here.mjs'].map((name) => pathToFileURL(join(home, name)).href);
  expect(spawnSync(process.execPath, ['--input-type=module', '-e', script, ...urls]).stdout.toString()).toBe(
    'false\ntrue\n',
  );
  write(file, 'export const Mine = () => ({});');
  await expect(connect()).rejects.toThrow('Muster did not write it');
});

test.each([
  ['gemini', {}, '.gemini/trustedFolders.json', (dir) => ({ [join(dirname(dir), 'other')]: 'TRUST_PARENT' })],
  ['copilot', {}, '.copilot/config.json', (dir) => ({ trustedFolders: [dir] })],
  [
    'qwen',
    { '.qwen/settings.json': '{"security":{"folderTrust":{"enabled":true}}}' },
    '.qwen/trustedFolders.json',
    (dir) => ({ [dirname(dir)]: 'DO_NOT_TRUST', [dir]: 'TRUST_FOLDER' }),
  ],
])('trusting a repository in %s is left to the user, and checked', async (name, own, file, trust) => {
  const { home, connect, write, failing } = user(name, own);
  const { dir } = scratchRepository('shop', home);
  await connect({}, dir);
  expect(await failing()).toEqual([expect.stringContaining('is not trusted yet')]);
  write(file, `// Managed\n${JSON.stringify(trust(dir))}`);
  expect(await failing()).toEqual([]);
});

test('settings with a fault are refused with its line, and none of their text', async () => {
  const { connect } = user('gemini', { '.gemini/settings.json': '// Mine\n{\n "key": "private"\n "b": 1 }' });
  await expect(connect()).rejects.toThrow(
    /settings\.json is not JSON \(CommaExpected on line 4\)\. Nothing was changed/,
  );
});

test("a Lead's replies fit its client's cap whatever the server allows, and the argument that a client adds is dropped", async () => {
  const muster = await musterForTest({ resultCeiling: 100_000 });
  await muster.register('shop', { instanceId: 'shop' });
  const messages = Array.from({ length: 200 }, () => ({
    type: 'message.recorded',
    data: { role: 'user', text: 'word '.repeat(60) },
  }));
  await muster.http('POST', '/v1/instances/shop/events', messages);
  async function history(name, file, args) {
    const { connect, settings } = user(name, {}, muster.home);
    await connect();
    const { command, args: words, env } = settings(file).mcpServers.muster;
    const client = new Client({ name: 'test', version: '1' });
    await client.connect(new StdioClientTransport({ command, args: words, env: { HOME: muster.home, ...env } }));
    onTestFinished(() => client.close());
    const { content } = await client.callTool({
      name: 'subordinate_history',
      arguments: { instanceId: 'shop', limit: 200, ...args },
    });
    return content[0].text;
  }
  const [copilot, gemini] = await Promise.all([
    history('copilot', '.copilot/mcp-config.json', { maxBytes: 90_000 }),
    history('gemini', '.gemini/settings.json', { wait_for_previous: true }),
  ]);
  expect(copilot).toContain('max_bytes_lowered');
  expect(Buffer.byteLength(copilot)).toBeLessThanOrEqual(20_400);
  expect(Buffer.byteLength(gemini)).toBeGreaterThan(20_400);
  expect(gemini).not.toContain('wait_for_previous');
});
