import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { CLIENTS, hookedServer } from './conversation.ts';

const { converse, repository, muster } = hookedServer();
const classes = ({ repo }) => Object.fromEntries(repo.files.map((file) => [file.path, file.class]));
const reportWork = (tool_input) => ({ tool_name: 'mcp__muster_pilot__report_work', tool_input, tool_response: [] });

describe('the work item', () => {
  test('a later turn keeps the item and its files, until a prompt names another', async () => {
    const agent = converse();
    agent.repo.sh('echo old > notes.txt');
    await agent.prompt('Fix #42');
    await agent.shell('echo total > cart.js');
    await agent.stop();
    await agent.prompt('<task-notification>Build #7 finished</task-notification>');
    await agent.stop();
    await agent.prompt('Add a test too');
    const continued = await agent.see();
    expect(continued.workItem).toMatchObject({ key: '#42', source: 'prompt' });
    expect(classes(continued)).toEqual({ 'notes.txt': 'leftover', 'cart.js': 'inProgress' });

    await agent.hook('PostToolUse', reportWork({ key: '#42' }));
    await agent.stop();
    await agent.prompt('Now #43');
    const next = await agent.see();
    expect(next.workItem.key).toBe('#43');
    expect(next.repo.files.find(({ path }) => path === 'cart.js')).toMatchObject({
      class: 'leftover',
      workItem: '#42',
    });
    expect((await agent.sent('tree.observed')).map((tree) => tree.baseline ?? false)).toEqual([true, false, true]);
  });

  test('several items are queued, and not even the branch chooses one', async () => {
    const agent = converse();
    agent.repo.sh('git checkout -qb fix/12-cart');
    await agent.prompt('Fix #12, #15 and #20');
    await agent.shell('git checkout -qb fix/15-tax');
    expect(await agent.see()).toMatchObject({ workItem: null, buckets: { queued: 3 } });
    await agent.hook('PostToolUse', reportWork({ key: '15', title: 'Tax' }));
    expect((await agent.see()).workItem).toMatchObject({ key: '#15', title: 'Tax', source: 'declared' });
    await agent.hook('PostToolUse', reportWork({ key: '#15', outcome: 'done' }));
    expect(await agent.see()).toMatchObject({ workItem: null, buckets: { queued: 2, done: 1 } });
  });

  test('stronger evidence wins, and the later of equals', async () => {
    const agent = converse();
    const expectItem = async (key, source) => expect((await agent.see()).workItem).toMatchObject({ key, source });
    agent.repo.sh('git checkout -qb fix/218-header');
    await agent.prompt('Make the header #333333');
    await expectItem('#218', 'branch');
    await agent.shell('git checkout -qb 219-footer');
    await expectItem('#219', 'branch');
    await agent.shell('gh issue develop 11', { status: 1 });
    await expectItem('#219', 'branch');
    await agent.shell('gh issue develop 12', { status: 0 });
    await agent.shell('git checkout -qb 13-other');
    await expectItem('#12', 'command');
    await agent.shell('muster report work ENG-7', { status: 0 });
    await agent.shell('gh issue develop 14', { status: 0 });
    await expectItem('ENG-7', 'declared');
  });
});

describe('the tree', () => {
  test('commits that are not pushed are counted, and a failed probe is never clean', async () => {
    const agent = converse();
    await agent.prompt('Commit twice');
    await agent.shell('git commit -q --allow-empty -m a && git commit -q --allow-empty -m b');
    expect((await agent.see()).repo).toMatchObject({ dirtyFiles: 0, unpushed: 2 });
    rmSync(join(agent.repo.dir, '.git', 'HEAD'));
    await agent.stop();
    const { repo } = await agent.see();
    expect([repo.error, repo.dirtyFiles]).toEqual([expect.stringContaining('not a git repository'), undefined]);
  });

  test('files that vanish with no commit are said to be stashed or discarded', async () => {
    const agent = converse();
    await agent.prompt('Try something');
    await agent.shell('echo more >> README.md');
    await agent.shell('git stash -q');
    expect(JSON.stringify(await agent.see())).toMatch(/stashed or discarded/);
  });
});

describe.each(CLIENTS)('acts under %s', (client) => {
  async function actsOf(script) {
    const agent = converse(client);
    agent.repo.sh('git commit -q --allow-empty -m work');
    await agent.prompt('Ship it');
    await script(agent);
    await agent.stop();
    return (await agent.sent('act.recorded')).map(({ kind, ok }) => [kind, ok]);
  }

  test('git confirms a quiet push, and look-alikes are no act', async () => {
    const acts = await actsOf(async ({ shell }) => {
      for (const command of ["echo 'gh pr merge 1'", 'git push --dry-run', 'git push -q']) await shell(command);
    });
    expect(acts).toEqual([['push.trunk', true]]);
  });

  test('a failed push behind a pipe is never a success', async () => {
    const acts = await actsOf(({ shell }) => shell('git push ./nowhere main | tail -1'));
    expect(acts).toEqual([['push.trunk', expect.toBeOneOf([false, null])]]);
  });

  test('a merge that fails while tidying is not known to be undone', async () => {
    const result = { status: 1, stdout: 'failed to delete local branch' };
    const acts = await actsOf(({ shell }) => shell('gh pr merge 1 --delete-branch', result));
    expect(acts).toEqual([['pr.merge', expect.toBeOneOf([true, null])]]);
  });

  test('MCP tools make the same acts as the shell', async () => {
    const acts = await actsOf(async ({ hook, repo }) => {
      const call = { tool_name: 'mcp__shell__run', tool_input: { command: 'git push' }, tool_use_id: 'm' };
      await hook('PreToolUse', call);
      repo.sh('git push -q');
      await hook('PostToolUse', { ...call, tool_response: { content: [] } });
      await hook('PostToolUse', { tool_name: 'mcp__github__merge_pull_request', tool_input: { pullNumber: 1 } });
      const tool_input = { owner: 'acme', repo: 'shop', branch: 'main' };
      await hook('PostToolUse', { tool_name: 'mcp__github__push_files', tool_input });
      await hook('PostToolUse', { tool_name: 'mcp__disk__delete_file', tool_input: { path: 'a' } });
    });
    expect(acts).toEqual([
      ['push.trunk', true],
      ['pr.merge', true],
      ['push.trunk', true],
    ]);
  });

  test('a push that never reports back is recorded, and one refused permission is not', async () => {
    const acts = await actsOf(async ({ hook, call, repo }) => {
      await hook('PreToolUse', call('git push && sleep 600'));
      repo.sh('git push -q');
      for (const name of ['PreToolUse', 'PermissionRequest']) await hook(name, call('terraform apply'));
    });
    expect(acts).toEqual([['push.trunk', true]]);
  });

  test('a push that lands while its call waits for permission is not lost, nor called done', async () => {
    const acts = await actsOf(async ({ hook, call, repo }) => {
      for (const name of ['PreToolUse', 'PermissionRequest']) await hook(name, call('git push && sleep 600'));
      repo.sh('sleep 0.01; git push -q');
    });
    expect(acts).toEqual([['push.trunk', null]]);
  });
});

test('a command is judged in the folder where it began', async () => {
  const [agent, other] = [converse(), repository('docs')];
  other.sh('git commit -q --allow-empty -m work; mkdir sub');
  await agent.prompt('Publish the docs');
  const push = agent.call('cd docs && git push -q');
  await agent.hook('PreToolUse', { ...push, cwd: muster().home });
  other.sh('git push -q');
  await agent.hook('PostToolUse', { ...push, cwd: other.dir, tool_response: {} });
  expect(await agent.sent('act.recorded')).toMatchObject([{ kind: 'push.trunk', ok: true }]);
});

test("the Pilot's ask_lead makes it need input past the end of its turn, and the Lead's own does not", async () => {
  const agent = converse();
  const ask = (server: string) =>
    agent.hook('PostToolUse', { tool_name: `mcp__${server}__ask_lead`, tool_input: { question: 'Which cart?' } });
  await agent.prompt('Fix #42');
  await ask('muster');
  expect((await agent.see()).activity).toBe('working');
  await ask('muster_pilot');
  await agent.stop();
  expect(await agent.see()).toMatchObject({ activity: 'needs_input', question: 'Which cart?' });
});
