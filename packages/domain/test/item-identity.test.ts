import { describe, expect, test } from 'vitest';
import { baseline, end, event, goal, start, TestAgent, tree, work } from './support/agent.ts';

const repo = (name: string) => ({ repo: { name, githubRepo: `acme/${name}`, host: 'box', path: `/${name}` } });
const finish = (key: string, outcome = 'done', rest = {}) => event('work.finished', { key, outcome, ...rest });

/** The status of each item's fact, by its id. */
const items = ({ replay }: TestAgent) =>
  Object.fromEntries(
    [...replay.facts]
      .filter(([key, item]) => item && key.startsWith('work:'))
      .map(([key, item]) => [key.slice(5), item.status]),
  );

describe('an item is a repository and a key', () => {
  const doneInShop = () =>
    new TestAgent().send(start('r1'), baseline({}, repo('shop')), work('#12', { title: 'Cart' }), finish('#12'), end());

  test.each([
    ['the event names it', [work('#12', { repo: 'acme/docs' })]],
    ['its URL names it', [work('#12', { url: 'https://github.com/acme/docs/issues/12' })]],
    ['its key names it', [work('acme/docs#12')]],
    ['the checkout is there', [baseline({}, repo('docs')), work('#12')]],
    ["the run's first snapshot is there", [work('#12'), baseline({}, repo('docs'))]],
    [
      'it was queued before that snapshot',
      [event('work.queued', { key: '#12' }), baseline({}, repo('docs')), work('#12')],
    ],
  ])('the same number in another repository is another item, where %s', (_name, events) => {
    const agent = doneInShop().send(start('r2'), ...events);
    expect(items(agent)).toEqual({ '#12@acme/shop': 'done', '#12@acme/docs': 'running' });
    expect(agent.state.work).toMatchObject({ count: 2, buckets: { done: 1, running: 1 } });
    expect(agent.state.work.current).toMatchObject({ repo: 'acme/docs', title: undefined });
    expect(agent.state.work.last).toMatchObject({ repo: 'acme/shop', status: 'done' });
    expect(items(agent.send(finish('#12', 'failed')))).toEqual({ '#12@acme/shop': 'done', '#12@acme/docs': 'failed' });
  });

  test('one that is named before any checkout takes the first that is seen', () => {
    const agent = new TestAgent().send(
      goal('g1', { workItem: { key: '#3' } }),
      start('g1'),
      baseline({}, repo('shop')),
    );
    expect(items(agent)).toEqual({ '#3@acme/shop': 'running' });
    expect(agent.replay.facts.get('run:g1')).toMatchObject({ workId: '#3@acme/shop' });
  });

  test('it stays in its repository when the run goes on in another checkout', () => {
    const agent = new TestAgent().send(start('r1'), baseline({}, repo('shop')), work('#3'), tree({}, repo('docs')));
    expect(items(agent.send(work('#3'), end(), finish('#3')))).toEqual({ '#3@acme/shop': 'done' });
  });

  test("a tracker's key stands alone, and a repository's name has no case", () => {
    const agent = doneInShop().send(work('ENG-7', { repo: 'acme/shop' }), work('ENG-7', { repo: 'acme/docs' }));
    agent.send(work('#12', { repo: 'ACME/Shop' }));
    expect(items(agent)).toEqual({ 'ENG-7@': 'unfinished', '#12@acme/shop': 'running' });
  });
});

describe("an ended run's late word on an item", () => {
  const twice = () => new TestAgent().send(start('r1'), work('#5'), start('r2'), work('#5'));

  test('leaves the newer run on it', () => {
    const agent = twice().send(finish('#5', 'failed', { runId: 'r1' }));
    expect(agent.state.work.current).toMatchObject({ key: '#5', runId: 'r2' });
  });

  test("leaves the newer run's outcome", () => {
    const late = [finish('#5', 'failed', { runId: 'r1' }), event('work.queued', { key: '#5', runId: 'r1' })];
    expect(items(twice().send(finish('#5'), end(), ...late))).toEqual({ '#5@': 'done' });
  });

  test('ends it where the newer run only took it over', () => {
    const agent = new TestAgent().send(start('r1'), work('#5'), end(), start('r2', { continues: 'r1' }));
    expect(items(agent.send(finish('#5', 'done', { runId: 'r1' })))).toEqual({ '#5@': 'done' });
  });
});

test("a start under an ended run's id leaves no item running, and the Lead is warned until a run opens", () => {
  const agent = new TestAgent().send(start('r1'), end(), start('r1'), work('#5'));
  expect([agent.activity, items(agent), Object.keys(agent.warnings)]).toEqual([
    'idle',
    { '#5@': 'unfinished' },
    ['run_id_reused'],
  ]);
  agent.send(start('r2'), work('#5'));
  expect([agent.activity, items(agent), agent.warnings]).toEqual(['working', { '#5@': 'running' }, {}]);
});
