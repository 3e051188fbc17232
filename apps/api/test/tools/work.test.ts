import fc from 'fast-check';
import { expect, test } from 'vitest';
import { anyHistory, awkwardText, SEED } from '../../../../packages/domain/test/support/histories.ts';
import { act, ask, end, event, say, start, teamsForFile } from '../../../../testing/index.ts';

const { muster, team } = teamsForFile();

const repoOf = (name = 'shop') => ({ name, githubRepo: `acme/${name}`, host: 'box', path: `/src/${name}` });
const tree = (files: string[], rest = {}) =>
  event('tree.observed', {
    repo: repoOf(),
    branch: 'fix',
    head: 'a',
    unpushed: 0,
    files: files.map((path) => ({ path, status: 'modified', hash: '1' })),
    ...rest,
  });
const begin = (runId: string, key: string, repo?: string) => [
  start(runId),
  event('work.started', { key, title: `Title of ${key}` }),
  tree([], { baseline: true, repo: repoOf(repo) }),
];
const finish = (key: string, outcome = 'done', detail?: string) => [
  event('work.finished', { key, outcome, detail }),
  end(),
];
const spend = (costUsd: number) => event('usage.reported', { costUsd });
const useModel = (model: string, inputTokens: number, rest = {}) =>
  event('usage.reported', { models: [{ model, inputTokens, outputTokens: 0 }], ...rest });
const openPullRequest = [
  tree(['cart.ts']),
  act('commit'),
  act('push'),
  tree([], { head: 'b' }),
  event('act.recorded', { kind: 'pr.open', summary: 'Opened', ok: true, number: 231 }),
];
const landing = event('delivery.observed', { repo: repoOf(), tips: [{ head: 'b', branch: 'fix', stage: 'landed' }] });
const keysOf = (items: { key: string }[]) => items.map(({ key }) => key);

test('an item sums every agent below the Lead, closed ones too, and comes whole by its key', async () => {
  const { lead, hire } = await team();
  const ann = await hire('Ann');
  const bob = await muster.register('Bob', { supervisorId: (await hire('Middle')).instanceId });
  await ann.report(
    begin('a1', '#12'),
    spend(1.5),
    ask('Which cart?'),
    finish('#12', 'failed'),
    begin('a2', '#120'),
    spend(40),
    finish('#120'),
  );
  await bob.report(begin('b1', '#12'), openPullRequest, spend(2.25), say('It is in review.'), finish('#12'));
  await lead.tool('orchestration_close_agent', { instanceId: 'Ann' });

  for (const key of ['12', ' #12', 'shop#12', 'Acme/Shop#12', 'https://github.com/acme/shop/issues/12#top'])
    expect(keysOf((await lead.tool('work_status', { key })).items), key).toEqual(['#12']);
  expect((await lead.tool('work_status', { key: 12 })).items[0]).toMatchObject({
    repo: 'acme/shop',
    state: 'done',
    delivery: 'pr_open',
    agents: ['Bob', 'Ann'],
    branch: 'fix',
    pr: { number: 231, state: 'open' },
    costUsd: 3.75,
    runs: [{ runId: 'b1' }, { runId: 'a1' }],
    checkouts: [{ path: '/src/shop', host: 'box' }],
    files: ['cart.ts'],
    commits: [{ id: 'b' }],
    acts: [{ kind: 'pr.open' }, { kind: 'push' }, { kind: 'commit' }],
    questions: [{ agent: 'Ann', question: 'Which cart?' }],
    lastAnswer: { agent: 'Bob', text: 'It is in review.' },
  });
  expect((await (await team()).lead.tool('work_status')).total).toBe(0);

  await muster.http('PATCH', `/v1/instances/${bob.instanceId}`, { supervisorId: null });
  expect((await lead.tool('work_status', { key: '12' })).items[0]).toMatchObject({ state: 'failed', costUsd: 1.5 });
  await muster.http('PATCH', `/v1/instances/${bob.instanceId}`, { supervisorId: lead.instanceId });
  expect(keysOf((await lead.tool('work_status')).items)).toEqual(['#12', '#120']);
});

test('filters narrow the counts with the list, and the past is as it was', async () => {
  const { lead, hire } = await team();
  const [ann, bob] = [await hire('Ann'), await hire('Bob')];
  const { position } = await ann.report(begin('a1', '#1'), openPullRequest, finish('#1'));
  const then = await lead.tool('work_status', { key: '1' });
  await bob.report(begin('b1', '#1', 'docs'), finish('#1', 'failed'), begin('b2', 'ENG-7'), tree(['x.ts']));

  const found = async (args: object) =>
    (await lead.tool('work_status', args)).items.map(({ key, repo = '' }) => repo + key);
  expect(await lead.tool('work_status')).toMatchObject({
    total: 3,
    counts: { running: 1, done: 1, failed: 1 },
    deliveries: { uncommitted: 1, pr_open: 1, none: 1 },
  });
  for (const [args, keys] of [
    [{ key: '1' }, ['acme/docs#1', 'acme/shop#1']],
    [{ key: 'eng-7' }, ['ENG-7']],
    [{ repo: 'Docs' }, ['acme/docs#1']],
    [{ state: 'failed' }, ['acme/docs#1']],
    [{ delivery: ['pr_open', 'uncommitted'] }, ['ENG-7', 'acme/shop#1']],
    [{ has: 'unlanded' }, ['acme/shop#1']],
    [{ instanceId: 'ann' }, ['acme/shop#1']],
    [{ since: position }, ['ENG-7', 'acme/docs#1']],
    [{ since: '1h', state: ['done'] }, ['acme/shop#1']],
  ] as const)
    expect(await found(args), JSON.stringify(args)).toEqual(keys);

  await ann.report(landing);
  expect(await found({ has: 'unlanded' })).toEqual([]);
  const pullRequest = async () => (await lead.tool('work_status', { key: 'shop#1' })).items[0].pr;
  expect(await pullRequest()).toEqual({ number: 231, observedAt: expect.any(String) });
  const merged = { head: 'b', stage: 'landed', pr: { number: 231, state: 'merged' } };
  await ann.report(event('delivery.observed', { repo: repoOf(), tips: [merged] }));
  expect((await pullRequest()).state).toBe('merged');
  expect((await lead.tool('work_status', { key: '1', asOf: position })).items).toEqual(then.items);
  await muster.verify();
});

test('work that went with no commit is unknown, and holds back none that exists', async () => {
  const { lead, hire } = await team();
  const item = async () => (await lead.tool('work_status')).items[0];
  await (await hire('Ann')).report(begin('a1', '#1'), tree(['cart.ts']), tree([]), finish('#1'));
  expect(await item()).toMatchObject({ delivery: 'unknown', note: expect.stringContaining('stashed') });
  await (await hire('Bob')).report(begin('b1', '#1'), openPullRequest, finish('#1'));
  expect([(await item()).delivery, (await item()).note]).toEqual(['pr_open', undefined]);
});

test('what names nothing is refused with the nearest', async () => {
  const { lead, hire } = await team();
  const ann = await hire('Ann');
  for (const number of [3, 120, 210, 219, 500, 900, 901]) await ann.report(begin(`r${number}`, `#${number}`), end());
  expect(await lead.attempt('work_status', { key: '218' })).toMatchObject({
    error: 'item_not_found',
    candidates: ['acme/shop#219', 'acme/shop#210', 'acme/shop#120', 'acme/shop#3', 'acme/shop#500'],
  });
  expect(await lead.attempt('work_status', { repo: 'shpo' })).toMatchObject({
    error: 'repo_not_found',
    candidates: ['acme/shop'],
  });
  expect((await lead.attempt('team_digest', { since: 'last night' })).message).toMatch(/^since .*12h/);
});

test("an estimate stands until the client's own figure comes, and an unknown model has no cost", async () => {
  const { lead, hire } = await team();
  const ann = await hire('Ann', { config: { maxCostUsd: 5 } });
  const costOf = async (key: string) => {
    const { costUsd, costEstimated, costIncomplete } = (await lead.tool('work_status', { key })).items[0];
    return [costUsd, costEstimated, costIncomplete];
  };
  await ann.report(begin('r1', '#1'), useModel('claude-sonnet-4-5', 1e6));
  expect(await costOf('1')).toEqual([3, true, undefined]);
  expect((await lead.see('Ann')).usage).toMatchObject({ costUsd: 3, costEstimated: true });
  expect((await muster.http('GET', `/v1/instances/${ann.instanceId}/inbox`)).body.spent).toEqual({
    runId: 'r1',
    costUsd: 3,
  });
  await ann.report(useModel('claude-sonnet-4-5', 1e6, { costUsd: 2.5 }), useModel('claude-sonnet-4-5', 1e6), end());
  expect(await costOf('1')).toEqual([2.5, undefined, undefined]);
  const sonnet = { model: 'claude-sonnet-4-5', inputTokens: 300_000, outputTokens: 10, cacheReadTokens: 200_000 };
  const both = [sonnet, { ...sonnet, requestsOver: 200_000, cacheWriteTokens: 7 }];
  const reports = [[sonnet], both, [sonnet]].map((models) => event('usage.reported', { models, costUsd: 0 }));
  await ann.report(begin('again', '#1'), reports, end());
  expect((await lead.tool('work_status', { key: '1' })).items[0].models).toEqual([
    { ...sonnet, inputTokens: 1_600_000, outputTokens: 20, cacheReadTokens: 400_000, cacheWriteTokens: 7 },
  ]);
  await ann.report(begin('r2', '#2'), useModel('no-such-model', 1e6));
  expect((await lead.see('Ann')).warnings).toMatchObject([{ code: 'limit_cannot_hold' }]);
  await ann.report(end());
  expect(await costOf('2')).toEqual([undefined, undefined, undefined]);
  await ann.report(begin('r3', '#2'), spend(1));
  expect(await costOf('2')).toEqual([1, undefined, true]);
  expect(await lead.tool('team_digest')).toMatchObject({ costUsd: 3.5, costIncomplete: true });
});

test('the digest has what changed after since, and who needs the Lead now', async () => {
  const { lead, hire } = await team();
  const [ann, bob, cy] = [await hire('Ann'), await hire('Bob', { config: { mergeAuthority: 'pr' } }), await hire('Cy')];
  await cy.report(
    begin('c0', '#6'),
    act('deploy'),
    finish('#6', 'blocked', 'No access'),
    begin('c1', '#5'),
    spend(9),
    ask('Which?'),
  );
  const { position: since } = await ann.report(begin('a1', '#1'), openPullRequest, spend(5), finish('#1'));
  await ann.report(landing, begin('a2', '#2'), tree(['left.ts']), spend(1), finish('#2', 'failed', 'Too hard'));
  await bob.report(start(), act('push.trunk', true, 'Pushed'), act('push.force', false), spend(0.5));
  await lead.tool('acknowledge_acts', { instanceId: 'Bob', upTo: (await lead.status()).position });
  await bob.report(act('deploy', null));
  await cy.report(spend(9.25));

  expect(await lead.tool('team_digest', { since })).toMatchObject({
    counts: { needsYou: 2, irreversibleActs: 2, landed: 1, unlanded: 1, failed: 1, done: 0 },
    costUsd: 1.75,
    needsYou: [
      { agent: 'Cy', activity: 'needs_input', key: '#5', question: 'Which?' },
      { agent: 'Cy', state: 'blocked', key: '#6', question: 'No access' },
    ],
    irreversibleActs: [
      { agent: 'Bob', kind: 'deploy', ok: null },
      { agent: 'Bob', summary: 'Pushed', violation: true, acknowledgedBy: 'Lead' },
    ],
    landed: [{ key: '#1' }],
    unlanded: [{ key: '#2', delivery: 'uncommitted' }],
    failed: [{ key: '#2', detail: 'Too hard' }],
  });
});

test('for any history and budget, pages fit, count exactly and give each item once', async () => {
  const lists = {
    work_status: ['items'],
    team_digest: ['needsYou', 'irreversibleActs', 'landed', 'unlanded', 'failed'],
  };
  const history = anyHistory.map((events) =>
    events.filter(({ type }) => !['order.issued', 'acts.acknowledged'].includes(type)),
  );
  const agents = fc.array(fc.tuple(awkwardText(80, ['Shop', '決済', '🧾', '"\\']), history), {
    minLength: 2,
    maxLength: 7,
  });
  const property = fc.asyncProperty(agents, fc.constantFrom(4000, 4001, 7000), async (members, maxBytes) => {
    const { lead, hire } = await team();
    await Promise.all(members.map(async ([name, events]) => (await hire(name)).report(events)));
    for (const [tool, names] of Object.entries(lists)) {
      const pages = [];
      do {
        const page = await lead.attempt(tool, { maxBytes, cursor: pages.at(-1)?.nextCursor });
        expect([page.success, Buffer.byteLength(page.content) <= maxBytes], page.content).toEqual([true, true]);
        pages.push(page);
      } while (pages.at(-1).nextCursor);
      for (const name of names) {
        const [rows, total] = [pages.flatMap((page) => page[name]), pages[0].total ?? pages[0].counts[name]];
        expect(rows).toHaveLength(total);
        for (const page of pages) expect(page[name].length + (page[`${name}Omitted`] ?? 0)).toBe(total);
        if (name !== 'items') continue;
        expect(new Set(rows.map(({ key, repo }) => `${key} ${repo}`)).size).toBe(total);
        for (const { key } of rows.slice(0, 3).filter((row) => row.key.trim()))
          await lead.tool(tool, { key, maxBytes });
      }
    }
  });
  await fc.assert(property, { seed: SEED, numRuns: 10, endOnFailure: true });
  await muster.verify();
});
