import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { scratchFolder, scratchRepository } from '../support/index.ts';
import { musterWithCli } from '../support/with-cli.ts';
import { eventually } from './team.ts';

/** Notes each start. A first attempt leaves a file and then hangs or asks; a second one finds the file. */
const ENGINE = `cat >/dev/null; echo "$(basename "$PWD") $(git branch --show-current)" >> ../../starts
  if [ -e half ]; then echo 'MUSTER: done'; exit; fi; touch half
  case "$MUSTER_OBJECTIVE" in hang) sleep 60;; ask) echo 'MUSTER: needs_human';; esac`;

async function poolOf(size, setup) {
  const [muster, { dir, sh }] = [await musterWithCli(), scratchRepository()];
  function start(engine = ENGINE) {
    const running = muster.spawn(['pilot', '--pool', size, '--setup', setup, '--', 'sh', '-c', engine], { cwd: dir });
    onTestFinished(async () => void (running.child.kill() && (await running.done)));
    return eventually(() => {
      expect(running.output.stderr.match(/waits for goals/g)).toHaveLength(Number(size));
      return running;
    });
  }
  const ends = (count) =>
    eventually(async () => {
      const ended = (await muster.allEvents()).filter(({ type }) => type === 'run.ended');
      expect(ended).toHaveLength(count);
      return ended.map(({ data }) => data);
    });
  const delegate = (pilot, objective, key?) =>
    muster.lead.tool('delegate_goal', { instanceId: `shop pool ${pilot}`, objective, workItem: key && { key } });
  const lines = (name) =>
    readFileSync(join(dir, '..', name), 'utf8')
      .trim()
      .split('\n')
      .sort();
  return { muster, lead: muster.lead, dir, sh, start, ends, delegate, lines };
}

test('a killed pool keeps its files and repeats no goal, and answers and heirs go on in the same worktree', async () => {
  const { lead, dir, sh, start, ends, delegate, lines } = await poolOf(
    '2',
    'echo "$MUSTER_MAIN_CHECKOUT" >> ../../setups',
  );
  const first = await start();
  await Promise.all([delegate(1, 'hang'), delegate(2, 'ask', '#2')]);
  await ends(1);
  await eventually(() => expect(existsSync(`${dir}.worktrees/goal-hang/half`)).toBe(true));
  first.child.kill('SIGKILL');
  await first.done;

  await start();
  expect((await ends(2)).map(({ outcome }) => outcome)).toEqual(['needs_human', 'failed']);
  expect((await lead.see('shop pool 1')).repo).toMatchObject({ branch: 'muster/goal-hang', files: [{ path: 'half' }] });
  await lead.tool('orchestration_send_prompt', { instanceId: 'shop pool 2', prompt: 'Yes.' });
  await ends(3);
  await lead.tool('reassign_work', { instanceId: 'shop pool 1', to: 'shop pool 2' });
  await ends(4);
  expect(lines('starts')).toEqual(['2-ask', '2-ask', 'goal-hang', 'goal-hang'].map((name) => `${name} muster/${name}`));
  expect(lines('setups')).toEqual([dir, dir]);
  expect(readdirSync(`${dir}.worktrees`)).toEqual(['2-ask', 'goal-hang']);
  expect(sh('git status --short --branch')).toBe('## main...origin/main\n');
});

test('an heir carries on in a main checkout, and a new worktree gets what its client reads only there', async () => {
  const { muster, lead, dir, start, ends, delegate } = await poolOf('1', 'true');
  await muster.cli(['connect', 'codex', '--repo', '--as', 'pilot'], { cwd: dir });
  const asking = "cat >/dev/null; touch half; echo 'MUSTER: needs_human'";
  const solo = muster.spawn(['pilot', '--once', '--', 'sh', '-c', asking], { cwd: dir });
  await lead.tool('delegate_goal', { repo: 'shop', objective: 'Mend it', workItem: { key: '#1' } });
  await solo.done;
  await start('cat >/dev/null; echo "$PWD" $(ls half .codex/config.toml); echo "MUSTER: done"');
  await lead.tool('reassign_work', { instanceId: 'shop', to: 'shop pool 1' });
  await delegate(1, 'Next', '#2');
  expect((await ends(3)).slice(1).map(({ summary }) => summary)).toEqual([
    `${dir} .codex/config.toml half`,
    `${dir}.worktrees/2-next .codex/config.toml`,
  ]);
});

test('a Pilot that twice gets no ready worktree says why, and takes no third goal', async () => {
  const { lead, sh, start, ends, delegate } = await poolOf('1', 'echo no compiler >&2; exit 3');
  const running = await start();
  const { runId } = await delegate(1, 'One', '#1');
  const { outputs } = await lead.tool('orchestration_wait_agents', { runIds: [runId] });
  expect(outputs).toMatchObject([{ outcome: 'failed', stopReason: expect.stringContaining('no compiler') }]);
  sh('git branch muster/2-two/in-the-way');
  await delegate(1, 'Two', '#2');
  await delegate(1, 'Three', '#3');
  expect(await running.done).toMatchObject({ code: 1, stderr: expect.stringContaining('takes no more goals') });
  expect((await ends(2)).map(({ stopReason }) => stopReason)).toEqual([
    expect.stringMatching(/setup command failed.*no compiler/),
    expect.stringMatching(/no worktree.*in-the-way/),
  ]);
});

test('a pool outside a repository is refused', async () => {
  const { stderr } = await (await musterWithCli()).cli(['pilot', '--pool', '2', '--', 'true'], {
    cwd: scratchFolder(),
  });
  expect(stderr).toContain('not in a git repository');
});
