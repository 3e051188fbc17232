import { describe, expect, test } from 'vitest';
import { unacknowledged, weightiestActs } from '../src/index.ts';
import { act, baseline, end, event, START, start, TestAgent, tree, work } from './support/agent.ts';

describe('the work item', () => {
  test('is never guessed from prose', () => {
    expect(new TestAgent().send(start('r1', { objective: 'Fix #9' })).state.work.current).toBeUndefined();
  });

  test('queued items are counted, and none is claimed', () => {
    const agent = new TestAgent().send(
      start('r1'),
      ...['#12', '#15', '#20'].map((key) => event('work.queued', { key })),
    );
    expect(agent.state.work).toMatchObject({ current: undefined, buckets: { queued: 3 } });
    expect(agent.send(work('#15')).state.work).toMatchObject({
      current: { key: '#15' },
      buckets: { queued: 2, running: 1 },
      count: 3,
    });
  });

  test('is left unfinished when another starts or its run ends', () => {
    const { work: section } = new TestAgent().send(start('r1'), work('#1'), work('#2'), end()).state;
    expect(section).toMatchObject({
      current: undefined,
      last: { key: '#2', status: 'unfinished' },
      buckets: { unfinished: 2, running: 0 },
    });
  });

  test('passes to a run that continues the last, with its title and start', () => {
    const agent = new TestAgent().send(start('r1'), work('#42', { title: 'Cart', source: 'prompt' }), end()).wait(5);
    expect(agent.send(start('r2', { continues: 'r1' })).state.work.current).toMatchObject({
      key: '#42',
      title: 'Cart',
      source: 'prompt',
      since: START,
    });
    expect(agent.send(start('r3', { continues: 'r1' })).state.work.current).toBeUndefined();
  });

  test('does not pass on once it is finished', () => {
    const agent = new TestAgent().send(
      start('r1'),
      work('#42'),
      end(),
      event('work.finished', { key: '#42', outcome: 'done' }),
    );
    expect(agent.send(start('r2', { continues: 'r1' })).state.work).toMatchObject({
      current: undefined,
      last: { status: 'done' },
    });
  });

  test("an ended run's late item does not displace the current one", () => {
    const agent = new TestAgent().send(start('r1'), start('r2'), work('#2'), work('#1', { runId: 'r1' }));
    expect(agent.state.work).toMatchObject({ current: { key: '#2' }, buckets: { running: 1, unfinished: 1 } });
  });

  test("nor does it displace a newer run's last item", () => {
    const agent = new TestAgent().send(start('r1'), start('r2'), work('#2'), end(), work('#1', { runId: 'r1' }));
    expect(agent.send(start('r3', { continues: 'r2' })).state.work.current?.key).toBe('#2');
  });

  test.each([
    ['its progress overtook its start', event('run.progressed', { runId: 'r2' })],
    ['a run that never began ended in between', end('failed', { runId: 'other' })],
  ])('passes with the baseline to the next turn, though %s', (_name, between) => {
    const agent = new TestAgent().send(start('r1'), baseline({}), work('#42'), tree({ a: '1' }), end());
    agent.send(between, start('r2', { continues: 'r1' }));
    expect([agent.state.work.current?.key, agent.classes]).toEqual(['#42', { a: 'inProgress' }]);
  });

  test('takes no title from the same number in another repository', () => {
    const agent = new TestAgent().send(work('#1', { repo: 'acme/shop', title: 'Cart', url: 'https://x.test/1' }));
    const { title, url } = agent.send(work('#1', { repo: 'acme/docs' })).state.work.current ?? {};
    expect([title, url]).toEqual([undefined, undefined]);
  });

  test('is counted once, by its latest status, long after it left the recent list', () => {
    const agent = new TestAgent().send(start('r1'), ...Array.from({ length: 20 }, (_, index) => work(`#${index}`)));
    agent.send(event('work.finished', { key: '#0', outcome: 'done' }));
    expect(agent.state.work).toMatchObject({ count: 20, buckets: { running: 1, unfinished: 18, done: 1 } });
  });
});

describe('usage', () => {
  const usage = (inputTokens: number, rest = {}) => event('usage.reported', { inputTokens, ...rest });

  test('reports are totals, never increments', () => {
    expect(new TestAgent().send(start('r1'), usage(1000), usage(1000), usage(3300)).state.core.usage).toEqual({
      inputTokens: 3300,
    });
  });

  test('a report that comes before its run is charged once, and apart from other runs', () => {
    const early = [usage(100, { runId: 'r1' }), usage(7, { runId: 'r2' }), usage(1), usage(120, { runId: 'r1' })];
    const agent = new TestAgent().send(...early, start('r1'), usage(150));
    expect(agent.state.core.usage).toEqual({ inputTokens: 158 });
  });

  test('runs add up, and a late report goes to its own run', () => {
    const agent = new TestAgent().send(
      start('r1'),
      usage(100, { costUsd: 0.1 }),
      start('r2'),
      usage(5, { costUsd: 0.2 }),
      usage(150, { runId: 'r1' }),
    );
    expect(agent.state.core.usage).toEqual({ inputTokens: 155, costUsd: 0.3 });
    expect(agent.state.runs.recent[1]?.usage).toEqual({ inputTokens: 150, costUsd: 0.1 });
  });
});

describe('acts', () => {
  test('a force-push is still counted, and the last to be trimmed, after 500 others', () => {
    const { acts } = new TestAgent().send(act('push.force'), ...Array.from({ length: 500 }, () => act('commit'))).state;
    expect([unacknowledged(acts).irreversibleActs, acts.count]).toEqual([1, 501]);
    expect(weightiestActs(acts.recent, 1, 0).map(({ kind }) => kind)).toEqual(['push.force']);
  });

  test('one that failed is not counted, and one of unknown outcome is', () => {
    const agent = new TestAgent().send(
      act('pr.merge', false),
      act('pr.merge', null),
      act('other', true, { irreversible: true }),
      act('push'),
    );
    expect(unacknowledged(agent.state.acts).irreversibleActs).toBe(2);
  });

  test.each([
    ['pr', 'pr.open', {}, 0],
    ['pr', 'push', {}, 0],
    ['pr', 'push.force', {}, 0],
    ['pr', 'push.force', { trunk: true }, 1],
    ['pr', 'push.trunk', {}, 1],
    ['pr', 'pr.merge', {}, 1],
    ['none', 'push', {}, 1],
    ['none', 'pr.open', {}, 1],
    ['none', 'commit', {}, 0],
    ['merge', 'pr.merge', {}, 0],
    [undefined, 'pr.merge', {}, 0],
  ] as const)('under authority %s, %s %o gives %i violations', (mergeAuthority, kind, rest, violations) => {
    expect(unacknowledged(new TestAgent({ mergeAuthority }).send(act(kind, true, rest)).state.acts).violations).toBe(
      violations,
    );
  });

  test('an act is judged by the authority in force when it was recorded', () => {
    const agent = new TestAgent({ mergeAuthority: 'merge' }).send(act('pr.merge'));
    agent.send(event('agent.changed', { name: 'shop', config: { mergeAuthority: 'none' } }));
    expect(unacknowledged(agent.state.acts).violations).toBe(0);
  });

  test('an acknowledgement covers only the acts up to its position, and is never undone', () => {
    const agent = new TestAgent().send(act('deploy'), act('deploy'), act('deploy'));
    agent.send(
      event('acts.acknowledged', { by: 'lead', through: 3 }),
      event('acts.acknowledged', { by: 'lead', through: 2 }),
    );
    expect(unacknowledged(agent.state.acts).irreversibleActs).toBe(1);
  });
});
