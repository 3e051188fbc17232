import fs from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { scratchFolder, scratchRepository } from '../../../../testing/scratch.ts';
import { applyEdit, clientNamed, planConnection } from '../../src/index.ts';

function user() {
  const home = scratchFolder();
  const script = join(home, 'muster');
  fs.writeFileSync(script, '');
  const machine = {
    clients: ['claude-code', 'codex'].map(clientNamed),
    dataDir: join(home, 'data'),
    script,
    env: { HOME: home },
  };
  const change = async (folder, wanted?) =>
    (await planConnection({ ...machine, folder, wanted })).edits.forEach(applyEdit);
  return {
    home,
    connect: (folder?, options = {}) => change(folder, { role: 'both', ...options }),
    disconnect: (folder?) => change(folder),
    read: (name) => (fs.existsSync(join(home, name)) ? fs.readFileSync(join(home, name), 'utf8') : undefined),
    write(name, text) {
      fs.mkdirSync(dirname(join(home, name)), { recursive: true });
      fs.writeFileSync(join(home, name), text);
    },
  };
}

test.each([
  ['.claude/settings.json', '{\n  "permissions": {\n    "deny": [],\n    "allow": ["Read"]\n  },\n  "model": "o"\n}\n'],
  ['.claude/settings.json', '{"permissions":{"allow":[ ],"deny":[\n]},"hooks":{"Stop":[]}}'],
  ['.claude/settings.json', '{ "hooks": {}, "permissions": {\n  } }'],
  ['.claude/settings.json', '\ufeff{\r\n "model": "o"\r\n}\r\n\r\n'],
  ['.claude/settings.json', '{}'],
  ['.claude/settings.json', '{\n}\n'],
  ['.claude.json', '{"mcpServers":{},"projects":{}}'],
  ['.codex/hooks.json', ''],
  ['.codex/config.toml', '\n'],
  ['.codex/config.toml', 'model = "o"'],
  ['.codex/config.toml', '\ufeffmodel = "o"\r\n# mixed\n[mcp_servers]  \r\n\r\n\n'],
])('%s of %j has the same bytes after connecting twice and disconnecting', async (name, text) => {
  const { connect, disconnect, read, write } = user();
  write(name, text);
  await connect();
  expect(read(name)).toContain('muster');
  await connect(undefined, { role: 'lead', allowOrders: true });
  await disconnect();
  expect([read(name), read('data/settings-found.json')]).toEqual([text, undefined]);
});

test('an empty list is kept though the client rewrote the file, and one that Muster made goes', async () => {
  const { connect, disconnect, read, write } = user();
  const name = '.claude/settings.json';
  write(name, '{"permissions":{"deny":[]}}');
  await connect();
  write(name, JSON.stringify({ model: 'o', ...JSON.parse(read(name)) }, null, 4));
  await disconnect();
  expect(JSON.parse(read(name))).toEqual({ model: 'o', permissions: { deny: [] } });
});

test('a linked worktree is connected where each client looks, and disconnected from any checkout', async () => {
  const { home, connect, disconnect, read, write } = user();
  const { dir, sh } = scratchRepository('shop', home);
  sh('git worktree add -q ../side');
  write('shop/.git/info/exclude', 'no-final-newline');
  await connect(join(home, 'side'));
  expect(Object.keys(JSON.parse(read('.claude.json')).projects)).toEqual([dir]);
  const files = [
    'shop/.claude/settings.local.json',
    'shop/.codex/hooks.json',
    'shop/.codex/config.toml',
    'side/.codex/config.toml',
  ];
  for (const file of files) expect(read(file)).toContain('muster');
  expect(sh('git status --porcelain; git -C ../side status --porcelain')).toBe('');
  await disconnect(dir);
  expect(files.filter(read)).toEqual([]);
  expect(read('shop/.git/info/exclude')).toBe('no-final-newline');
});

test("a worktree's own connection, as the first release made it, moves to the main checkout and stays private", async () => {
  const { home, connect, read } = user();
  const { dir, sh } = scratchRepository('shop', home);
  const side = join(home, 'side');
  fs.mkdirSync(side);
  await connect(side, { private: true });
  sh('mv ../side ../kept; git worktree add -q ../side; mv ../kept/.c* ../side');
  await connect(side);
  expect(JSON.parse(read('data/connections.json'))).toMatchObject(Array(2).fill({ folder: dir, private: true }));
  expect(Object.keys(JSON.parse(read('.claude.json')).projects)).toEqual([dir]);
  expect(['side/.claude/settings.local.json', 'side/.codex/hooks.json'].filter(read)).toEqual([]);
});
