import { describe, expect, test } from 'vitest';
import { sumListings, TeamItems } from '../src/index.ts';
import { act, baseline, end, event, type Sent, start, TestAgent, tree, work } from './support/agent.ts';

const repo = { name: 'shop', host: 'box', path: '/src/shop' };
const at = (head: string, unpushed = 0, branch = 'fix') => ({ head, unpushed, branch });
const look = (data: object) => event('delivery.observed', { repo, ...data });
const tip = (head: string, stage: string, rest = {}) => look({ tips: [{ head, stage, branch: 'fix', ...rest }] });
const check = (ok = true) => event('run.progressed', { command: 'npm test', ok, check: true });

const shareOf = (agent: TestAgent, id = '#1@shop') => agent.replay.facts.get(`share:${id}`);
const listingOf = (agent: TestAgent, id?: string) => ({ ...shareOf(agent, id).listing, instanceId: agent.instanceId });
const deliveryOf = (agent: TestAgent, id?: string) => sumListings([listingOf(agent, id)]).delivery;

const begun = (branch = 'fix') => [start('r1'), work('#1'), baseline({}, at('a', 0, branch))];
const edited = [...begun(), tree({ 'cart.ts': '1' }, at('a'))];
const committed = [...edited, act('commit'), tree({}, at('b', 1))];
const pushed = [...committed, act('push', true, { ref: 'fix' }), tree({}, at('b'))];
const opened = [...pushed, act('pr.open', true, { number: 7, ref: 'fix' })];
const onMain = [...begun('main'), tree({ 'cart.ts': '1' }, at('a', 0, 'main'))];

describe('delivery', () => {
  test.each<[string, Sent[], string]>([
    ['no snapshot', [start('r1'), work('#1'), end()], 'unknown'],
    ['git unreadable', [...begun(), event('tree.observed', { repo, error: 'no git' })], 'unknown'],
    ['a dirty file of no known author', [start('r1'), work('#1'), tree({ 'a.ts': '1' }, at('a'))], 'unknown'],
    ['only queued', [event('work.queued', { key: '#1', repo: 'shop' })], 'none'],
    ['nothing changed', [...begun(), end()], 'none'],
    ['files that were there before', [start('r1'), work('#1'), baseline({ 'old.ts': '1' }, at('a'))], 'none'],
    ['a pull', [...begun('main'), tree({}, at('z', 0, 'main'))], 'none'],
    ['a switch to a branch with commits', [...begun(), tree({}, at('z', 3, 'other'))], 'none'],
    ['an edit', edited, 'uncommitted'],
    [
      'an edit before the item was named',
      [start('r1'), baseline({}), tree({ 'a.ts': '1' }), work('#1')],
      'uncommitted',
    ],
    ['an edit that was undone', [...edited, tree({}, at('a'))], 'unknown'],
    ['done is only a claim', [...edited, event('work.finished', { key: '#1', outcome: 'done' }), end()], 'uncommitted'],
    ['a commit', committed, 'committed'],
    ['a commit that no act told of', [...edited, tree({}, at('b', 1))], 'committed'],
    ['a commit that failed', [...edited, act('commit', false)], 'uncommitted'],
    ['a commit of some of its files', [...edited, act('commit'), tree({ 'more.ts': '1' }, at('b', 1))], 'uncommitted'],
    ['a push', pushed, 'pushed'],
    ['a push that only a snapshot shows', [...committed, tree({}, at('b'))], 'pushed'],
    ['a push that is unconfirmed', [...committed, act('push', null)], 'committed'],
    ['a push of another branch', [...committed, act('push', true, { ref: 'other' })], 'committed'],
    ['a push of the trunk without it', [...committed, act('push.trunk', true, { ref: 'main' })], 'committed'],
    ['a push in another repository', [...committed, act('push', true, { repo: 'acme/docs' })], 'committed'],
    ['a commit that was reset away or pushed', [...committed, tree({}, at('a'))], 'unknown'],
    ['files gone while the trunk moved', [...onMain, tree({}, at('z', 0, 'main'))], 'unknown'],
    [
      'a commit and a push to the trunk',
      [...onMain, act('commit'), act('push.trunk'), tree({}, at('b', 0, 'main'))],
      'landed',
    ],
    ['a script that edits, commits and pushes', [...begun(), act('push.trunk'), tree({}, at('b'))], 'landed'],
    ['its push to the trunk found later', [...begun(), tree({}, at('b')), act('push.trunk')], 'landed'],
    ['its push to a branch found later', [...begun(), tree({}, at('b')), act('push')], 'pushed'],
    ['a pull, then a typed push', [...begun(), tree({}, at('z')), act('push', true, { command: 'git push' })], 'none'],
    ['a pull request', opened, 'pr_open'],
    ['a commit after the pull request', [...opened, act('commit'), tree({}, at('c', 1))], 'committed'],
    ['that commit pushed', [...opened, act('commit'), act('push'), tree({}, at('c'))], 'pr_open'],
    ['a merge', [...opened, act('pr.merge', true, { number: 7 })], 'landed'],
    ['a merge that was only queued', [...opened, act('pr.merge', null, { number: 7 })], 'pr_open'],
    ['a merge of another pull request', [...opened, act('pr.merge', true, { number: 8 })], 'pr_open'],
    [
      'a pull request that was closed',
      [...opened, end(), tip('b', 'pushed', { pr: { number: 7, state: 'closed' } })],
      'pushed',
    ],
    ['a squash seen later', [...opened, end(), tip('b', 'landed')], 'landed'],
    ['an earlier head has landed', [...opened, end(), tip('a', 'landed')], 'pr_open'],
    ['git can no longer say', [...opened, end(), tip('b', 'unknown')], 'pr_open'],
    ['an amended commit lands', [...committed, tree({}, at('c', 1)), end(), tip('c', 'landed')], 'landed'],
    [
      'a commit seen before its act lands',
      [...edited, tree({}, at('b', 1)), act('commit'), end(), tip('b', 'landed')],
      'landed',
    ],
    ['a person commits its files', [...edited, end(), look({ files: [], ...at('b', 1) })], 'committed'],
    [
      'a person puts its files aside, and commits others',
      [...edited, end(), look({ files: [], discarded: ['cart.ts'], ...at('b', 1) })],
      'unknown',
    ],
    [
      'a person commits and pushes its files, and commits more',
      [
        ...edited,
        tree({}, { ...at('c', 1), unclaimed: true, committed: [{ head: 'b', paths: ['cart.ts'] }] }),
        tip('b', 'pushed'),
      ],
      'pushed',
    ],
    ["another's commit in its checkout", [...begun(), tree({}, { ...at('b', 1), unclaimed: true })], 'none'],
    ["another's commit on top of its own", [...pushed, tree({}, { ...at('c', 1), unclaimed: true })], 'pushed'],
    ['a pull request that lacks its commit', [...committed, act('pr.open', true, { ref: 'fix' })], 'committed'],
    ['its worktree is deleted', [...edited, end(), look({ gone: true })], 'unknown'],
    [
      'it goes back to the trunk in one call',
      [...edited, act('commit'), act('push'), tree({}, at('z', 0, 'main')), tip('z', 'landed', { branch: 'main' })],
      'pushed',
    ],
  ])('%s', (_, events, delivery) => {
    const agent = new TestAgent().send(...events);
    expect(deliveryOf(agent, agent.state.repo || events.length === 1 ? undefined : '#1@')).toBe(delivery);
  });

  test('items that follow one another on a branch each keep their own', () => {
    const agent = new TestAgent().send(...pushed, end(), start('r2'), work('#2'), baseline({}, at('b')));
    agent.send(tree({ 'tax.ts': '1' }, at('b')), act('commit'), tree({}, at('c', 1)), end());
    agent.send(start('r3'), work('#3'), baseline({}, at('c', 1)));
    const all = () => ['#1@shop', '#2@shop', '#3@shop'].map((id) => deliveryOf(agent, id));
    expect(all()).toEqual(['pushed', 'committed', 'none']);
    agent.send(act('push'));
    expect(all()).toEqual(['pushed', 'pushed', 'none']);
  });

  test('a look is no contact, and credits the agent with nothing that has changed since it left', () => {
    const written = tree({ 'cart.ts': '1', 'kept.ts': '1', 'tax.ts': '1' }, at('a'));
    const agent = new TestAgent().send(...begun(), written, end(), event('agent.disconnected')).wait(60);
    const found = tree({ 'kept.ts': '1', 'tax.ts': '2', 'theirs.ts': '1' }, at('b', 1));
    agent.send(look(found.data));
    expect([agent.verdict.activity, agent.classes]).toEqual([
      'offline',
      { 'kept.ts': 'leftover', 'tax.ts': 'unattributed', 'theirs.ts': 'unattributed' },
    ]);
  });

  test('an item that moves to its true repository takes its evidence along', () => {
    const agent = new TestAgent().send(start('r1'), work('#1'), event('usage.reported', { costUsd: 2 }), baseline({}));
    expect([shareOf(agent).usage.costUsd, shareOf(agent).runIds, shareOf(agent, '#1@')]).toEqual([2, ['r1'], null]);
    const items = new TeamItems();
    items.take([...agent.replay.facts].flatMap(([key, fact]) => (fact && key.startsWith('listing:') ? [fact] : [])));
    expect([...items.all()].map(({ id }) => id)).toEqual(['#1@shop']);
  });

  test('of several agents, the least advanced part counts, unless another took that part further', () => {
    const ann = new TestAgent({}, 'ann').send(...opened, end());
    const bob = new TestAgent({}, 'bob').send(...edited);
    const cy = new TestAgent({}, 'cy').wait(1).send(...begun('main'), act('pr.merge', true, { number: 7 }), end());
    const sum = (...agents: TestAgent[]) => sumListings(agents.map((agent) => listingOf(agent)));
    expect(sum(ann)).toMatchObject({ state: 'unfinished', delivery: 'pr_open', unlanded: true });
    expect(sum(ann, bob)).toMatchObject({ state: 'running', delivery: 'uncommitted', unlanded: false });
    expect(sum(ann, cy)).toMatchObject({ delivery: 'landed', unlanded: false });
  });
});

test.each<[string, Sent[], boolean]>([
  ['nothing', [tree({ 'cart.ts': '1' }, at('a'))], false],
  ['a commit', [act('commit'), tree({}, at('b', 1))], false],
  ['an edit', [tree({ 'cart.ts': '2' }, at('a'))], true],
  ['an undone edit', [tree({}, at('a'))], true],
  ['a pull', [tree({ 'cart.ts': '1' }, at('z'))], true],
  ['an edit and another check', [tree({ 'cart.ts': '2' }, at('a')), check()], false],
])('whether a check is outdated after %s', (_, events, outdated) => {
  expect(Boolean(shareOf(new TestAgent().send(...edited, check(), ...events)).lastCheck.outdated)).toBe(outdated);
});

test('a run that takes two items charges each what was spent while it was in hand', () => {
  const spent = (costUsd: number) => event('usage.reported', { costUsd });
  const agent = new TestAgent().send(
    start('r1'),
    baseline({}),
    spent(1),
    work('#1'),
    spent(3),
    work('#2'),
    spent(7),
    end(),
  );
  agent.send(event('usage.reported', { runId: 'r1', costUsd: 8 }));
  expect([shareOf(agent).usage.costUsd, shareOf(agent, '#2@shop').usage.costUsd]).toEqual([3, 5]);
});
