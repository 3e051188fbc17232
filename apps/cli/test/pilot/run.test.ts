import { expect, test } from 'vitest';
import { classes, eventually, MUSTER, team } from './team.ts';

const checkout = team();

test('streams and the exit code pass through, and the run tells what changed', async () => {
  const { cli, see, logged } = checkout('plain');
  const result = await cli(['run', '--work', '9', '--', 'sh', '-c', 'cat; echo oops >&2; touch made; exit 3'], {
    input: 'typed',
  });
  expect(result).toEqual({ code: 3, stdout: 'typed', stderr: 'oops\n' });
  expect(await logged('run.ended')).toMatchObject([{ outcome: 'failed', stopReason: 'Exit code 3.' }]);
  expect((await see()).repo.files).toMatchObject([{ path: 'made', workItem: '#9' }]);
});

test("the command's own acts are recorded", async () => {
  const { cli, sh, see } = checkout('pusher');
  sh('git commit -qm x --allow-empty');
  expect((await cli(['run', 'git', 'push', '-q'])).code).toBe(0);
  expect(await see()).toMatchObject({ lastRun: { outcome: 'completed' }, acts: [{ kind: 'push.trunk', ok: true }] });
});

test("it follows its command into a worktree, and sees a script's push from there", async () => {
  const { cli, sh, see } = checkout('roaming');
  sh('git worktree add -q ../side -b side; echo "git commit -qm x --allow-empty; git push -q origin side" > ../ship');
  await cli(['run', '--', 'sh', '-c', 'cd ../side && sh ../ship && touch made']);
  expect(await see()).toMatchObject({
    repo: { branch: 'side', files: [{ path: 'made', runId: expect.any(String) }] },
    acts: [{ kind: 'push', ref: 'side', ok: true }],
  });
});

test('muster report beneath it belongs to the run, and a signal reaches the program', async () => {
  const { spawn, see, agents, logged } = checkout('nested');
  const script = `touch new; ${MUSTER} report run start step --work 5; ${MUSTER} report run end; echo ready; exec sleep 60`;
  const { child, output, done } = spawn(['run', '--objective', 'Outer', '--', 'sh', '-c', script]);
  await eventually(() => expect(output.stdout).toContain('ready'));
  const entry = await see();
  expect(entry).toMatchObject({ activity: 'working', latest: 'Outer', workItem: { key: '#5' } });
  expect(classes(entry)).toEqual({ new: 'inProgress' });
  child.kill('SIGTERM');
  await done;
  expect(child.signalCode).toBe('SIGTERM');
  expect(await logged('run.ended')).toMatchObject([{ outcome: 'cancelled', stopReason: 'Ended by SIGTERM.' }]);
  expect(await agents()).toEqual(['nested']);
});

test('runs side by side take two seats, and a later one takes the first again', async () => {
  const { spawn, cli, agents, logged } = checkout('twins');
  const first = spawn(['run', '--', 'sh', '-c', 'echo ready; cat']);
  await eventually(() => expect(first.output.stdout).toContain('ready'));
  await cli(['run', 'true']);
  first.child.stdin.end();
  await first.done;
  const missing = await cli(['run', 'no-such-program']);
  expect(missing).toMatchObject({ code: 127, stderr: expect.stringMatching(/not on PATH/) });
  expect((await agents()).sort()).toEqual(['twins', 'twins 2']);
  expect(await logged('run.ended')).toMatchObject([{ outcome: 'completed' }, { outcome: 'failed' }]);
});
