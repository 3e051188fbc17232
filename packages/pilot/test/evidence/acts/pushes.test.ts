import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { PushLedger } from '../../../src/evidence/acts/push-ledger.ts';
import { gatherCallEvidence } from '../../../src/evidence/calls/judge.ts';
import { RunWatch } from '../../../src/evidence/calls/run-watch.ts';
import { lingeringPushes } from '../../../src/evidence/calls/stretches.ts';
import { repository } from '../git/repository.ts';

const AHEAD = 'git commit -qm b --allow-empty';
const TOPIC = `git checkout -qb topic; git push -qu origin topic; ${AHEAD}`;
const script = (lines) => `echo '${lines}' > ../ship.sh`;
const told = (acts) => acts.map(({ kind, ok, repo, ref }) => `${kind} ${repo} ${ref} ${ok}`).join(', ');

/** A repository, and agents on its machine whose calls can be begun and finished apart. */
function machine(setup) {
  const repo = repository(`${setup}\nsleep 0.02`);
  let calls = 0;
  const ledgerOf = (name) => new PushLedger(join(repo.home, 'data'), name);
  async function begin(name, command, fields = {}) {
    const inquiry = { guarded: false, ledger: ledgerOf(name) };
    const call = {
      id: `call-${calls++}`,
      name: 'Bash',
      cwd: repo.dir,
      command,
      files: [],
      readsOnly: false,
      ...fields,
    };
    await gatherCallEvidence({ kind: 'call.starting', call }, inquiry);
    return async (ending = {}) =>
      (await gatherCallEvidence({ kind: 'call.finished', call, ending }, inquiry)).result.acts;
  }
  const call = async (name, command) => (await begin(name, command))(repo.attempt(command));
  return { ...repo, ledgerOf, begin, call };
}

test.each([
  [`${AHEAD}; ${script('git push -q')}`, 'sh ../ship.sh', 'push.trunk shop main true'],
  [`${TOPIC}; ${script('git push -q; exit 1')}`, 'sh ../ship.sh', 'push shop topic true'],
  [`git commit -q --amend -m c; ${script('git push -qf')}`, 'sh ../ship.sh', 'push.force shop main true'],
  [`${AHEAD}; ${script('git push -q origin main:a/b')}`, 'sh ../ship.sh', 'push shop a/b true'],
  [`${AHEAD}; git config alias.ship 'push -q'`, 'git ship', 'push.trunk shop main true'],
  [`${AHEAD}; git config alias.ship '!sh -c "git push -q"'`, 'git ship', 'push.trunk shop main true'],
  [AHEAD, `env -S 'git push -q'`, 'push.trunk shop main true'],
  [AHEAD, 'flock ../lock git push -q', 'push.trunk shop main true'],
  [AHEAD, 'flock ../lock echo git push', ''],
  [AHEAD, `${'echo x >/dev/null; '.repeat(3)}git push -q`, 'push.trunk shop main true'],
  [
    `${TOPIC}; ${script('git push -q origin topic:main')}`,
    'git push -q; sh ../ship.sh',
    'push shop topic true, push.trunk shop main true',
  ],
  [
    `${TOPIC}; git branch -u origin/main; git config push.default upstream`,
    'git push -qu origin topic',
    'push.trunk shop main true',
  ],
  [
    TOPIC,
    'git branch -qu origin/main; git -c push.default=upstream push -q origin topic; git branch -qu origin/topic',
    'push.trunk shop main true',
  ],
  ['', 'git push -q', 'push.trunk shop main false'],
  [
    `git clone -q ../shop.git ../api; git init -q --bare ../api.git; git -C ../api remote set-url origin "$HOME/api.git"; ${script(`${AHEAD}; git push -q`)}`,
    'cd ../api && sh ../ship.sh',
    'push.trunk api main true',
  ],
  [`${AHEAD}; ${script('git push ../shop.git main')}`, 'sh ../ship.sh', 'push.trunk shop main null'],
  [`${TOPIC}; ${script('git push origin :topic')}`, 'sh ../ship.sh', 'push shop topic null'],
  [`${AHEAD}; git push > ../log 2>&1; ${script('cat ../log')}`, 'sh ../ship.sh', ''],
  [`${AHEAD}; git push ../shop.git main > ../log 2>&1`, 'cat ../log', ''],
  [`${AHEAD}; git push -q ../shop.git main; ${script('git fetch')}`, 'sh ../ship.sh', ''],
  [
    `git worktree add -q ../trunk; git -C ../trunk branch -qm next; ${TOPIC}; ${script('cd ../trunk; git merge -q --no-ff topic -m m; git push -q origin HEAD:main')}`,
    'sh ../ship.sh',
    'push.trunk shop main null',
  ],
])('after %j, %j is: %s', async (setup, command, expected) => {
  expect(told(await machine(setup).call('shop', command))).toBe(expected);
});

test('a tool of any shape is credited with a push from a folder that it names, and a writing tool with none', async () => {
  const { begin, sh, dir, home } = machine(AHEAD);
  const writing = await begin('shop', undefined, { name: 'Write', files: ['a.txt'] });
  const tool = await begin('shop', undefined, { cwd: home, mcp: { tool: 'ship', input: { job: { repo_path: dir } } } });
  sh('git push -q');
  expect([told(await writing()), told(await tool())]).toEqual(['', 'push.trunk shop main true']);
});

describe('with calls that overlap', () => {
  test("a push is the one agent's that typed it", async () => {
    const { begin, call } = machine(AHEAD);
    const testing = await begin('shop 2', 'npm test');
    expect(told(await call('shop', 'git push -q'))).toBe('push.trunk shop main true');
    expect(await testing()).toEqual([]);
  });

  test("a script's push is only perhaps either's, unless the commit is of one worktree", async () => {
    const { begin, call, home } = machine(`git worktree add -q ../other; ${AHEAD}; ${script(`${AHEAD}; git push -q`)}`);
    const elsewhere = await begin('other', 'npm test', { cwd: join(home, 'other') });
    expect(told(await call('shop', 'sh ../ship.sh'))).toBe('push.trunk shop main true');
    const beside = await begin('shop 2', 'npm test');
    expect(told(await call('shop', 'sleep 0.02; sh ../ship.sh'))).toBe('push.trunk shop main null');
    expect([told(await beside()), told(await elsewhere())]).toEqual(['push.trunk shop main null', '']);
  });

  test('two calls of one agent record one push once', async () => {
    const { begin, attempt } = machine(AHEAD);
    const [testing, pushing] = [await begin('shop', 'npm test'), await begin('shop', 'git push -q && sleep 9')];
    const ending = attempt('git push -q');
    expect([told(await testing()), told(await pushing(ending))]).toEqual(['push.trunk shop main true', '']);
  });
});

test('a push while a command runs on in the background is recorded once, as unconfirmed', async () => {
  const { begin, sh, ledgerOf } = machine(AHEAD);
  expect(await (await begin('shop', './ship.sh &'))()).toEqual([]);
  sh('git push -q');
  const look = async () =>
    told((await lingeringPushes(ledgerOf('shop'), () => false, Date.now() + 9000)).flatMap(({ acts }) => acts));
  expect([await look(), await look()]).toEqual(['push.trunk shop main null', '']);
});

test('a run records each push once, whether it tells of it or not', async () => {
  const { ledgerOf, dir, sh, attempt } = machine(AHEAD);
  new RunWatch(ledgerOf('shop'), dir).begin();
  const watch = new RunWatch(ledgerOf('shop'), dir);
  const typed = await watch.command({ ...attempt('git push -q'), startedAt: undefined });
  sh('git push -q origin main:told');
  watch.noteReported({ kind: 'push', ok: true });
  sh('git push -q origin main:untold');
  expect(
    [typed, await watch.sweep({ last: false }), await watch.sweep({ last: true })].map(({ acts }) => told(acts)),
  ).toEqual(['push.trunk shop main true', '', 'push shop untold null']);
});

test('a push is not taken for one of the branch that another agent switched to meanwhile', async () => {
  const { begin, attempt } = machine(AHEAD);
  const finish = await begin('ann', 'git push -q origin HEAD 2>&1 | tail -1');
  await begin('bob', 'git checkout -qb topic && git push -q origin HEAD');
  attempt('sleep 0.02; git checkout -qb topic && git push -q origin HEAD');
  const acts = await finish({ exitCode: 0, output: '' });
  expect(told(acts)).toMatch(/^push.trunk shop main null(?:, push shop topic null)?$/);
});
