import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { Collisions, type Holdings, holdingsOf } from '../src/index.ts';
import { act, baseline, end, event, goal, start, TestAgent, tree, work } from './support/agent.ts';
import { SEED } from './support/histories.ts';

const at = (head: string) => ({ head });
const inApi = (rest = {}) => ({
  repo: { name: 'api', host: 'box', path: '/src/api' },
  head: 'h1',
  worked: true,
  ...rest,
});

describe('of one agent', () => {
  test('a command that keeps failing is named, until it succeeds', () => {
    const attempt = [
      event('run.progressed', { command: 'npm test' }),
      event('run.progressed', { command: 'npm test', ok: false }),
    ];
    const agent = new TestAgent().send(start('r1'), ...Array(10).fill(attempt).flat());
    expect([agent.activity, agent.warnings]).toEqual([
      'working',
      { repeats_failure: 'Failed 10 times in a row: npm test' },
    ]);
    expect(agent.send(event('run.progressed', { command: 'npm test', ok: true })).warnings).toEqual({});
  });

  test('files that vanish while HEAD stays are named with the run, until they are back', () => {
    const agent = new TestAgent().send(start('r1'), baseline({ a: '1', b: '2' }, at('h1')), tree({ b: '2' }, at('h1')));
    expect(agent.warnings.files_vanished).toBe(
      '1 dirty file vanished in run r1: stashed or discarded, not committed (a).',
    );
    expect(agent.send(tree({ a: '1', b: '2' }, at('h1'))).warnings).toEqual({});
  });

  test('that warning ends with the piece of work', () => {
    const agent = new TestAgent().send(start('r1'), baseline({ a: '1' }, at('h1')), tree({}, at('h1')), end('failed'));
    expect(agent.warnings).toHaveProperty('files_vanished');
    expect(agent.send(start('r2'), baseline({}, at('h1'))).warnings).toEqual({});
  });

  test('it covers a checkout that the agent has left, though nothing remains there', () => {
    const agent = new TestAgent().send(start('r1'), baseline({}, at('h1')), tree({ a: '1' }, inApi()));
    agent.send(tree({}, inApi()), tree({ b: '1' }, at('h1')));
    expect(agent.warnings.files_vanished).toContain('vanished from /src/api in run r1');
    expect(agent.send(tree({ a: '1' }, inApi({ aside: true }))).warnings).toEqual({});
    expect(agent.send(tree({}, inApi({ aside: true }))).warnings).toHaveProperty('files_vanished');
    expect(agent.send(end(), start('r2'), baseline({ b: '1' }, at('h1'))).warnings).toEqual({});
  });

  test('files that were committed or moved did not vanish', () => {
    const agent = new TestAgent().send(
      start('r1'),
      baseline({ a: '1', b: '2' }, at('h1')),
      tree({ b: '2' }, at('h2')),
      tree({ c: '2' }, at('h2')),
    );
    expect(agent.warnings).toEqual({});
  });

  test.each([
    ['nothing', [tree({ a: '1' }, at('h1'))], true],
    ['a changed file', [tree({ a: '2' }, at('h1'))], false],
    ['a moved HEAD', [tree({ a: '1' }, at('h2'))], false],
    ['a commit', [act('commit')], false],
    ['a change in another checkout', [tree({ b: '1' }, inApi()), tree({ a: '1' }, at('h1'))], false],
    ['a failed probe', [tree({}, { error: 'no git' })], false],
  ])('a goal that is completed after %s', (_name, events, warned) => {
    const agent = new TestAgent().send(goal('r1'), start('r1'), baseline({ a: '1' }, at('h1')), ...events, end());
    expect('completed_without_change' in agent.warnings).toBe(warned);
    expect(agent.send(start('r2')).warnings).not.toHaveProperty('completed_without_change');
  });

  test('with no baseline nothing is said of an unchanged tree', () => {
    expect(new TestAgent().send(start('r1'), end()).warnings).toEqual({});
  });

  test('a cost limit on an engine that reports no cost', () => {
    const connected = event('agent.connected', { reportsCost: false });
    expect(new TestAgent({ maxCostUsd: 2 }).send(connected).warnings).toHaveProperty('limit_cannot_hold');
    expect(new TestAgent().send(connected).warnings).toEqual({});
  });

  test('each limit that cannot hold is named', () => {
    const connected = event('agent.connected', { reportsCost: false, reportsTokens: false, enforcesAuthority: false });
    const { warnings } = new TestAgent({ maxCostUsd: 2, maxTokens: 9, enforceAuthority: true }).send(connected);
    expect(warnings.limit_cannot_hold).toMatch(/maxCostUsd.*maxTokens.*enforceAuthority/);
  });
});

describe('between agents', () => {
  const checkout = (path: string, githubRepo = 'acme/shop') => ({
    repo: { name: 'shop', githubRepo, host: 'box', path },
  });

  function codes(...agents: TestAgent[]) {
    const collisions = new Collisions();
    for (const [index, agent] of agents.entries()) collisions.set(`a${index}`, holdingsOf(agent.state));
    return agents.map((_, index) => collisions.warningsOf(`a${index}`, String).map(({ code }) => code));
  }

  test('one item of one repository, however it is named', () => {
    const one = new TestAgent().send(tree({}, checkout('/one')), work('#12'));
    const other = new TestAgent().send(work('Acme/Shop#12'));
    const elsewhere = new TestAgent().send(tree({}, checkout('/docs', 'acme/docs')), work('#12'));
    expect(codes(one, other, elsewhere)).toEqual([['same_work_item'], ['same_work_item'], []]);
  });

  test('a tracker key is one item, whatever each checkout is', () => {
    const inCheckout = new TestAgent().send(tree({}, checkout('/one')), work('ENG-7'));
    expect(codes(inCheckout, new TestAgent().send(work('ENG-7')))).toEqual([['same_work_item'], ['same_work_item']]);
  });

  test('a bare number in no known repository collides with nothing', () => {
    expect(codes(new TestAgent().send(work('#12')), new TestAgent().send(work('#12')))).toEqual([[], []]);
  });

  test('one file in two checkouts, but not in one', () => {
    const dirtyIn = (path: string) => new TestAgent().send(tree({ 'cart.ts': '1' }, checkout(path)));
    expect(codes(dirtyIn('/one'), dirtyIn('/two'))).toEqual([['same_file'], ['same_file']]);
    expect(codes(dirtyIn('/one'), dirtyIn('/one'))).toEqual([[], []]);
  });

  test('two open runs in one checkout, until one ends', () => {
    const [one, other] = [
      new TestAgent().send(start('r1'), baseline({})),
      new TestAgent().send(start('r1'), baseline({})),
    ];
    expect(codes(one, other)).toEqual([['same_checkout'], ['same_checkout']]);
    expect(codes(one, other.send(end()))).toEqual([[], []]);
  });

  test('any sequence of updates gives what a fresh look gives', () => {
    const few = fc.constantFrom('x', 'y', 'z');
    const holdings = fc.record(
      {
        item: fc.record({ repo: few, key: few }),
        checkout: fc.record({ id: few, repo: few, runOpen: fc.boolean(), files: fc.uniqueArray(few) }),
      },
      { requiredKeys: [] },
    );
    const ids = ['a', 'b', 'c', 'd'];
    const updates = fc.array(
      fc.tuple(fc.constantFrom(...ids), fc.option<Holdings, undefined>(holdings, { nil: undefined })),
      { maxLength: 30, size: 'max' },
    );
    fc.assert(
      fc.property(updates, (sequence) => {
        const [updated, fresh] = [new Collisions(), new Collisions()];
        for (const [id, each] of sequence) updated.set(id, each);
        for (const [id, each] of new Map(sequence)) fresh.set(id, each);
        for (const id of ids) {
          expect(updated.warningsOf(id, String)).toEqual(fresh.warningsOf(id, String));
          expect(updated.has(id)).toBe(fresh.warningsOf(id, String).length > 0);
        }
      }),
      { seed: SEED, numRuns: 300 },
    );
  });
});
