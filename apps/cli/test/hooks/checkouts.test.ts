import { randomUUID } from 'node:crypto';
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { connect } from '@muster/pilot';
import { expect, test } from 'vitest';
import { hookedServer } from './conversation.ts';

const { converse, repository, muster } = hookedServer();

async function working(prompt = 'Fix #1', repo = repository()) {
  const agent = converse('claude-code', { repo });
  await agent.prompt(prompt);
  return agent;
}

async function write(agent, file_path: string) {
  const call = { tool_name: 'Write', tool_input: { file_path }, tool_use_id: randomUUID() };
  await agent.hook('PreToolUse', call);
  writeFileSync(file_path, randomUUID());
  await agent.hook('PostToolUse', { ...call, tool_response: {} });
}

const filesOf = ({ repo }) =>
  Object.fromEntries(
    repo.files.map((file) => [file.path, [file.class, file.workItem, file.changedBy].filter(Boolean).join(' ')]),
  );

test('a conversation is shown where it last changed something, with its other checkouts until they are gone', async () => {
  const agent = await working();
  const { dir, sh } = agent.repo;
  const nook = join(dir, '.worktrees/nook');
  await agent.shell('git worktree add -q .worktrees/nook -b nook && cd .worktrees/nook && echo a > a.js');
  let seen = await agent.see();
  expect([seen.repo.path, seen.repo.branch, filesOf(seen)]).toEqual([nook, 'nook', { 'a.js': 'inProgress #1' }]);
  expect(seen.otherCheckouts).toBeUndefined();

  await write(agent, join(dir, 'b.js'));
  await agent.stop();
  seen = await agent.see();
  expect([seen.repo.path, filesOf(seen), seen.conversation]).toEqual([dir, { 'b.js': 'leftover #1' }, 'open']);
  expect(seen.repo.note).toContain('still open');
  expect(seen.otherCheckouts).toMatchObject([{ path: nook, branch: 'nook', dirtyFiles: 1, leftover: 1 }]);

  sh('git worktree remove --force .worktrees/nook');
  await agent.hook('SessionEnd');
  seen = await agent.see();
  expect([seen.otherCheckouts, seen.conversation]).toEqual([undefined, 'ended']);
  expect(seen.repo.note).toContain('has ended');
});

test("a file is an agent's only where its call alone explains it", async () => {
  const repo = repository('loom');
  repo.sh(
    'git checkout -qb spike; echo s > picked.js; git add .; git commit -qm s; git checkout -q main; echo o > old.js',
  );
  const [ann, bob] = [await working('Fix #1', repo), await working('Fix #2', repo)];
  repo.sh('echo p > by-hand.js');
  await ann.shell('echo a > ann.js');
  await ann.shell('git cherry-pick -n spike');
  await ann.shell('git stash -qu');
  await ann.shell('git stash pop -q');

  const long = bob.call('make');
  await bob.hook('PreToolUse', long);
  await ann.shell('echo x > either.js');
  await write(ann, join(repo.dir, 'named.js'));
  await bob.finish(long);

  await ann.hook('PreToolUse', ann.call('make'));
  repo.sh('echo p > after-interrupt.js');
  await ann.prompt('Go on');
  const nobodys = {
    'old.js': 'leftover',
    ...Object.fromEntries(['by-hand', 'picked', 'either'].map((name) => [`${name}.js`, 'unattributed'])),
  };
  expect(filesOf(await ann.see())).toEqual({
    ...nobodys,
    'after-interrupt.js': 'unattributed',
    'ann.js': 'inProgress #1',
    'named.js': 'inProgress #1',
  });
  expect(filesOf(await bob.see())).toEqual({
    ...nobodys,
    'ann.js': 'unattributed loom',
    'named.js': 'unattributed loom',
  });
});

test("a run without hooks does not take a conversation's file, and gives each of its own the item of its time", async () => {
  const agent = await working('Fix #1', repository('reel'));
  const { dir, sh } = agent.repo;
  const pilot = await connect({ name: 'Script', cwd: dir, dataDir: muster().dataDir });
  const run = await pilot.startRun('Two items', { workItem: { key: '#401' } });
  sh('echo a > a.ts');
  run.finishWork('#401', 'blocked');
  run.startWork({ key: '#402' });
  await write(agent, join(dir, 'hooked.ts'));
  sh('echo b > b.ts');
  await run.end();
  await pilot.close();
  expect(filesOf(await muster().lead.see('Script'))).toEqual({
    'a.ts': 'leftover #401',
    'b.ts': 'leftover #402',
    'hooked.ts': 'unattributed reel',
  });
});

test.each([
  ['rm draft.txt; echo i > ink.js; git add ink.js; git commit -qm ink', ['files_vanished']],
  ['git add draft.txt; git commit -qm draft', []],
])('after `%s` the warnings are %j', async (command, codes) => {
  const repo = repository();
  repo.sh('echo d > draft.txt');
  const agent = await working('Tidy up', repo);
  await agent.shell(command);
  expect((await agent.see()).warnings?.map(({ code }) => code) ?? []).toEqual(codes);
});

test("a fork's clone and upstream's are on the same item", async () => {
  const [clone, fork] = [repository(), repository()];
  clone.sh('git remote set-url origin git@forge.example:acme/mill.git');
  fork.sh(
    'git remote set-url origin git@forge.example:me/mill.git; git remote add upstream https://forge.example/acme/mill',
  );
  await working('Fix #7', clone);
  const seen = await (await working('Fix #7', fork)).see();
  expect([seen.workItem.repo, seen.warnings]).toMatchObject(['acme/mill', [{ code: 'same_work_item' }]]);
});

test('a private connection covers the worktrees of its repository', async () => {
  const { dir, sh } = repository('vault');
  sh('git worktree add -q ../vault-side -b side');
  const connections = join(muster().dataDir, 'connections.json');
  mkdirSync(dirname(connections), { recursive: true });
  writeFileSync(connections, JSON.stringify([{ client: 'claude-code', folder: dir, role: 'pilot', private: true }]));
  const objectiveIn = async (repo) => (await (await working('Hush', repo)).sent('run.started'))[0].objective;
  expect(await objectiveIn({ dir: `${dir}-side`, sh })).toBe('(prompt not sent)');
  expect(await objectiveIn(repository())).toBe('Hush');
});

test('one edit among many dirty files logs about as much as among few', async () => {
  async function edit(dirty: number) {
    const repo = repository();
    repo.sh(`for i in $(seq ${dirty}); do echo $i > f$i; done`);
    const agent = await working('Fix #1', repo);
    const before = (await agent.sent('tree.observed')).length;
    await agent.shell('echo more >> f1; rm f2');
    expect((await agent.see()).repo).toMatchObject({ dirtyFiles: dirty - 1, inProgress: 1, inherited: 1 });
    return JSON.stringify((await agent.sent('tree.observed')).slice(before)).length;
  }
  expect(await edit(1500)).toBeLessThan(2 * (await edit(10)));
});
