import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { eventually, team } from './team.ts';

const checkout = team();
/** Echoes its prompt, or sleeps in a grandchild. It reads the prompt first, which comes once the loop guards it. */
const ENGINE = `case "$MUSTER_OBJECTIVE" in
  hang) cat >/dev/null; sleep 60 & echo $! >> ../sleepers; wait;;
  fail) echo broken >&2; exit 4;;
  ask) echo 'Which one?'; echo 'MUSTER: needs_human';;
  *) cat; touch made; echo 'MUSTER: done';;
esac`;

async function pilot(name) {
  const shop = checkout(name);
  const start = async () => {
    const running = shop.spawn(['pilot', '--', 'sh', '-c', ENGINE]);
    await eventually(() => expect(running.output.stderr).toContain('waits for goals'));
    return running;
  };
  const order = (tool, args = {}) => shop.muster.lead.tool(tool, { instanceId: name, ...args });
  const sleepers = () => readFileSync(join(shop.dir, '../sleepers'), 'utf8').trim().split('\n');
  const ends = (count) =>
    eventually(async () => {
      const ended = await shop.logged('run.ended');
      expect(ended).toHaveLength(count);
      return ended;
    });
  return { ...shop, running: await start(), start, order, sleepers, ends };
}

function isRunning(pid) {
  try {
    process.kill(Number(pid), 0);
    // In a container nothing may reap an orphan.
    return !(existsSync('/proc/self') && /\) Z /.test(readFileSync(`/proc/${pid}/stat`, 'utf8')));
  } catch (error) {
    if (error.code === 'ESRCH' || error.code === 'ENOENT') return false;
    throw error;
  }
}

test('a goal reaches the engine as data, and the Lead reads the answer', async () => {
  const { order, ends, see, dir, logged } = await pilot('answer');
  const objective = `Say "$(touch hacked)"; \`touch hacked\` --help`;
  await order('delegate_goal', { objective, workItem: { key: '#42' } });
  await ends(1);
  const { output } = await order('orchestration_read_agent');
  expect(output.latestAssistantText.endsWith(objective)).toBe(true);
  expect(existsSync(join(dir, 'hacked'))).toBe(false);
  expect(await see()).toMatchObject({
    activity: 'idle',
    lastWorkItem: { key: '#42', outcome: 'done' },
    repo: { files: [{ path: 'made', workItem: '#42' }] },
  });
  expect(await logged('agent.connected')).toMatchObject([{ orders: 'loop', reportsCost: false, reportsTokens: false }]);
});

test('a question ends the run, a prompt continues it, and a failure says why', async () => {
  const { order, ends, see, logged } = await pilot('asker');
  const { runId } = await order('delegate_goal', { objective: 'ask' });
  await ends(1);
  expect(await see()).toMatchObject({ activity: 'needs_input', reason: 'needs_human' });
  await order('orchestration_send_prompt', { prompt: 'The blue one' });
  expect((await ends(2))[1].summary).toContain('The blue one');
  expect((await logged('run.started'))[1].continues).toBe(runId);
  await order('delegate_goal', { objective: 'fail' });
  expect((await ends(3))[2]).toMatchObject({ outcome: 'failed', stopReason: 'sh exited with code 4. broken' });
});

test('an answer by runId resumes the goal that asked, and a remark closes no item', async () => {
  const { order, ends, see } = await pilot('threads');
  const { runId } = await order('delegate_goal', { objective: 'ask', workItem: { key: '#1' } });
  await order('delegate_goal', { objective: 'fail', workItem: { key: '#2' } });
  await ends(2);
  expect((await see()).warnings).toMatchObject([
    { code: 'unanswered_question', message: expect.stringContaining(runId) },
  ]);

  await order('orchestration_send_prompt', { prompt: 'By the way, we use tabs.' });
  expect((await ends(3))[2].summary).toMatch(/#2 stays unfinished.*MUSTER: done #2.*Earlier goal:\nfail/s);
  expect((await see()).buckets).toEqual({ unfinished: 2 });

  await order('orchestration_send_prompt', { prompt: 'The blue one', runId });
  expect((await ends(4))[3].summary).toMatch(/reports #1 as done.*Goal:\nask.*The blue one/s);
  const { lastWorkItem, warnings = [] } = await see();
  expect(lastWorkItem).toMatchObject({ key: '#1', outcome: 'done' });
  expect(warnings.map(({ code }) => code)).not.toContain('unanswered_question');
});

test("a stop ends the engine's whole group, a cancelled goal never starts, and the next one does", async () => {
  const { order, ends, sleepers, logged } = await pilot('stopped');
  const hanging = await order('delegate_goal', { objective: 'hang' });
  const [pid] = await eventually(sleepers);
  const unwanted = await order('delegate_goal', { objective: 'unwanted' });
  await order('delegate_goal', { objective: 'next' });
  await order('stop_work', { runId: unwanted.runId });
  await order('orchestration_send_prompt', { prompt: 'Too late' });
  await order('stop_work', { runId: hanging.runId });
  expect(await ends(2)).toMatchObject([
    { outcome: 'cancelled', stopReason: expect.stringMatching(/engine: 1/) },
    { outcome: 'completed' },
  ]);
  expect(isRunning(pid)).toBe(false);
  expect((await logged('run.started')).map((run) => run.objective)).toEqual(['hang', 'next']);
});

test('after a crash the engine is gone, the run is closed, and the goal is not taken again', async () => {
  const { order, ends, sleepers, running, start, agents } = await pilot('crashed');
  await order('delegate_goal', { objective: 'hang' });
  const [pid] = await eventually(sleepers);
  running.child.kill('SIGKILL');
  await eventually(() => expect(isRunning(pid)).toBe(false));
  await order('delegate_goal', { objective: 'later' });
  await start();
  expect(await ends(2)).toMatchObject([{ outcome: 'failed', stopReason: expect.stringMatching(/unknown/) }, {}]);
  expect([sleepers(), await agents()]).toEqual([[pid], ['crashed']]);
});

test('shutting down cancels the run and signs off', async () => {
  const { order, ends, sleepers, running, see } = await pilot('leaving');
  await order('delegate_goal', { objective: 'hang' });
  await eventually(sleepers);
  running.child.kill('SIGTERM');
  expect((await running.done).code).toBe(0);
  expect(await ends(1)).toMatchObject([{ outcome: 'cancelled', stopReason: 'The Pilot was shut down.' }]);
  expect((await see()).activity).toBe('offline');
});

test('it refuses to start with no engine, a missing one, or a name in use', async () => {
  const { cli, spawn, see } = checkout('solo');
  expect((await cli(['pilot'])).code).toBe(2);
  expect(await cli(['pilot', 'no-such-engine'])).toMatchObject({ code: 1, stderr: expect.stringMatching(/PATH/) });
  const first = spawn(['pilot', '--name', 'solo', 'cat']);
  await eventually(() => expect(first.output.stderr).toContain('waits for goals'));
  const second = await cli(['pilot', '--name', 'solo', 'cat']);
  expect(second).toMatchObject({ code: 1, stderr: expect.stringContaining(`Process ${first.child.pid} already`) });
  expect((await see()).activity).toBe('idle');
});

test('a revoked token ends the Pilot with the cause', async () => {
  const { muster, spawn } = checkout('revoked');
  const { instanceId } = await muster.register('revoked');
  const { id, token } = (await muster.http('POST', '/v1/tokens', { kind: 'agent', instanceId })).body;
  const { output, done } = spawn(['pilot', 'sleep', '60'], { env: { MUSTER_URL: muster.url, MUSTER_TOKEN: token } });
  for (const objective of ['first', 'queued']) await muster.lead.tool('delegate_goal', { instanceId, objective });
  await eventually(() => expect(output.stderr).toContain('started'));
  await muster.http('DELETE', `/v1/tokens/${id}`);
  expect(await done).toMatchObject({ code: 1, stderr: expect.stringMatching(/cancelled.*token/is) });
});
