import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { musterBin, scratchEnv, scratchFolder } from '../support/index.ts';
import { makeCheckouts } from './checkouts.ts';
import { readFixture, serveDump } from './fixtures.ts';

const STORED_HOME = '/home/owner';
const [FIRST_SEAT, SECOND_SEAT, PRIVATE_SEAT] = ['shop-9fbff3b0-1', 'shop-9fbff3b0-2', 'payroll-e9f2c368-1'];
const LOOP = 'notes-64d2a1ed';

/** The release names a checkout's seats after its path, so they move with the home. */
const seatsName = (checkout: string) => createHash('sha256').update(`local\n${checkout}`).digest('hex').slice(0, 16);

/** The release's home, moved to a scratch folder, with today's program where the release was installed. */
async function upgradedHome() {
  const home = scratchFolder();
  const moves = [
    [STORED_HOME, home],
    ['/opt/node/bin/node', process.execPath],
    ['/opt/muster/dist/muster.cjs', musterBin],
    ...['shop', 'payroll'].map((name) => [seatsName(`${STORED_HOME}/${name}`), seatsName(`${home}/${name}`)]),
  ];
  const moved = (text: string) => moves.reduce((result, [from, to]) => result.replaceAll(from, to), text);
  makeCheckouts(home);
  for (const [name, content] of Object.entries<string>(JSON.parse(readFixture('home.json')))) {
    // The number of a process that died long ago may be another's on this machine.
    if (name.endsWith('.pid')) continue;
    mkdirSync(dirname(join(home, moved(name))), { recursive: true });
    writeFileSync(join(home, moved(name)), moved(content));
  }
  const muster = await serveDump(moved(readFixture('home.sql')), home);
  await vi.waitFor(() => muster.lead.status(), { timeout: 30_000 });
  const read = (file: string) => readFileSync(join(home, file), 'utf8');

  /** Runs the hook's command just as the stored settings give it. */
  function hook(settings: string, folder: string, session_id: string, hook_event_name: string, fields: object) {
    const { command } = JSON.parse(read(settings)).hooks[hook_event_name].at(-1).hooks[0];
    const input = JSON.stringify({ session_id, cwd: join(home, folder), hook_event_name, ...fields });
    expect(spawnSync('sh', ['-c', command], { input, env: scratchEnv(home) }).status).toBe(0);
  }
  return { muster, home, read, hook };
}

test('conversations that began under the release keep their seats, their waiting events and their privacy', async () => {
  const { muster, hook } = await upgradedHome();
  const publish = { tool_name: 'Bash', tool_input: { command: 'npm publish' }, tool_use_id: 'b2', prompt_id: 'p1' };
  const tool_response = { stdout: '+ shop@1.0.0', stderr: '', interrupted: false };
  hook('.claude/settings.json', 'shop', 'first', 'PostToolUse', { ...publish, tool_response });
  hook('.codex/hooks.json', 'shop', 'second', 'Stop', { turn_id: 't1', last_assistant_message: 'Looked at it.' });
  const secret = { prompt_id: 'p2', prompt: 'Raise the salaries' };
  hook('payroll/.claude/settings.local.json', 'payroll', 'third', 'UserPromptSubmit', secret);

  expect((await muster.lead.status()).total).toBe(4);
  const first = await muster.lead.see(FIRST_SEAT);
  expect(first).toMatchObject({ workItem: { key: '#7' }, repo: { dirtyFiles: 1, inProgress: 1 } });
  expect(await muster.lead.see(SECOND_SEAT)).toMatchObject({ name: 'shop 2', activity: 'idle' });
  const log = await muster.allEvents();
  const sent = (instanceId: string, type: string) =>
    log.filter((event) => event.instanceId === instanceId && event.type === type).map((event) => event.data);
  expect(sent(FIRST_SEAT, 'run.started')).toHaveLength(1);
  expect(sent(FIRST_SEAT, 'act.recorded').map((act) => act.kind)).toEqual(['push.force', 'package.publish']);
  expect(sent(SECOND_SEAT, 'work.started')).toMatchObject([{ key: '#8' }]);
  expect(sent(PRIVATE_SEAT, 'run.started')).toHaveLength(1);
  expect(JSON.stringify(log)).not.toContain('salaries');
});

test("a Pilot loop that died under the release ends its open run, and does not take that run's goal again", async () => {
  const { muster, home } = await upgradedHome();
  mkdirSync(join(home, 'notes'));
  const { runId } = await muster.lead.tool('delegate_goal', { instanceId: 'Notes', objective: 'File them' });
  const loop = ['pilot', '--instance', LOOP, '--once', '--', 'echo', 'MUSTER: done'];
  expect(await muster.cli(loop, { cwd: join(home, 'notes') })).toMatchObject({ code: 0 });
  const runs = (await muster.allEvents()).filter(
    (event) => event.instanceId === LOOP && /^run\.(started|ended)$/.test(event.type),
  );
  expect(runs.map(({ type, data }) => [type, data.runId])).toEqual([
    ['run.started', 'run-g6rh3l8flp'],
    ['run.ended', 'run-g6rh3l8flp'],
    ['run.started', runId],
    ['run.ended', runId],
  ]);
});

test('doctor accepts the hooks that the release wrote, and disconnect takes out those alone', async () => {
  const { muster, home, read } = await upgradedHome();
  const { checks } = JSON.parse((await muster.cli(['doctor', '--json'])).stdout);
  const hooks = checks.filter(({ name }) => name.startsWith('hooks'));
  expect(hooks.map(({ ok }) => ok)).toEqual([true, true, true]);

  for (const args of [['claude-code', '--repo', join(home, 'payroll')], ['claude-code'], ['codex']])
    expect(await muster.cli(['disconnect', ...args])).toMatchObject({ code: 0 });
  expect(JSON.parse(read('.claude/settings.json'))).toEqual({
    model: 'opus',
    hooks: { Stop: [{ hooks: [{ type: 'command', command: 'say done' }] }] },
  });
  expect(read('.codex/config.toml')).toBe('# My own settings\nmodel = "gpt-5"\n');
  expect(read('payroll/.git/info/exclude')).not.toContain('muster');
});
