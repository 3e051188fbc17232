import { describe, expect, test } from 'vitest';
import { baseline, end, event, goal, start, TestAgent, tree, work } from './support/agent.ts';

const prompt = (rest: object) =>
  event('order.issued', { orderId: 'p1', kind: 'prompt', by: 'lead', text: 'Yes', ...rest });
const WITHDRAWN = event('order.withdrawn', { orderId: 'p1', by: 'lead' });
const connected = (rest: object) => event('agent.connected', { orders: 'hooks', ...rest });
const ran = (command: string, ok: boolean, result?: string) => event('run.progressed', { command, ok, result });
const times = (count: number, ...events: ReturnType<typeof event>[]) => Array(count).fill(events).flat();

describe('a question that other work has overtaken', () => {
  const asked = () =>
    new TestAgent().send(start('r1'), work('#1'), end('needs_human', { summary: 'Which table?' }), start('r2'));

  test('is a warning, with its run and its words', () => {
    expect(asked().warnings.unanswered_question).toMatch(/Run r1 .*Which table\?/);
  });

  test.each([
    ['an answer on its way', [prompt({ runId: 'r1' })], false],
    ['an answer that was taken', [prompt({ runId: 'r1' }), event('order.accepted', { orderId: 'p1' })], false],
    ['an answer that was withdrawn', [prompt({ runId: 'r1' }), WITHDRAWN], true],
    ['a prompt for the newer run', [prompt({ runId: 'r2' }), event('order.accepted', { orderId: 'p1' })], true],
    ['a run that continues it', [start('r3', { continues: 'r1' })], false],
    ['more work on its item', [work('#1'), end(), start('r3')], false],
    ['more work on another', [work('#2'), end(), start('r3')], true],
    ['a stop of its run', [event('order.issued', { orderId: 's', kind: 'stop', by: 'lead', runId: 'r1' })], false],
  ])('after %s', (_name, events, warned) => {
    expect('unanswered_question' in asked().send(...events).warnings).toBe(warned);
  });
});

test('a prompt counts as waiting only while its conversation holds the seat', () => {
  const agent = new TestAgent().send(connected({ conversationId: 'a' }), prompt({ conversationId: 'a' }));
  const after = (sent: ReturnType<typeof event>) => agent.send(sent).activity;
  expect([
    agent.activity,
    after(event('agent.disconnected')),
    after(connected({ conversationId: 'b' })),
    after(connected({ conversationId: 'a' })),
  ]).toEqual(['waiting queued', 'offline', 'idle', 'waiting queued']);
});

test("a prompt about one Pilot's run is not for another kind of Pilot that takes the seat", () => {
  const ofCommand = new TestAgent().send(start('r1'), end(), prompt({ runId: 'r1' }));
  expect([ofCommand.activity, ofCommand.send(connected({ conversationId: 'a' })).activity]).toEqual([
    'waiting queued',
    'idle',
  ]);
  const ofConversation = new TestAgent().send(connected({ conversationId: 'a' }), prompt({ conversationId: 'a' }));
  expect(ofConversation.send(connected({ orders: 'loop' })).activity).toBe('idle');
});

test('a pause is answered only by a prompt for its run that still stands', () => {
  const agent = new TestAgent().send(start('r1'), end(), start('r2'), event('run.paused', { reason: 'question' }));
  const answered = (sent: ReturnType<typeof event>) => agent.send(sent).state.core.open.pause.answered;
  expect([prompt({ orderId: 'p0', runId: 'r1' }), prompt({ runId: 'r2' }), WITHDRAWN].map(answered)).toEqual([
    undefined,
    true,
    undefined,
  ]);
});

describe('an abandoned run', () => {
  const abandoned = () =>
    new TestAgent().send(
      start('r1'),
      work('#1'),
      event('run.abandoned', { runId: 'r1', by: 'lead', stopReason: 'Stalled' }),
      event('agent.closed', { by: 'lead' }),
    );

  test('opens again, with its item, if its Pilot goes on', () => {
    const { state, activity } = abandoned().send(event('run.progressed', { runId: 'r1' }));
    expect([activity, state.core.closed, state.runs.count, state.work.current.key]).toEqual([
      'working',
      undefined,
      1,
      '#1',
    ]);
  });

  test('takes the outcome that its Pilot sends late', () => {
    const { core, runs } = abandoned().send(end('failed', { runId: 'r1' })).state;
    expect([core.closed, runs.count, runs.recent.map(({ outcome }) => outcome)]).toEqual([true, 1, ['failed']]);
  });
});

test.each([
  ['ten with one result', times(10, ran('git status', true, 'a')), ['repeats_step']],
  ['nine', times(9, ran('git status', true, 'a')), []],
  ['ten between other steps', times(10, ran('git status', true), ran('sleep 5', true, 'b')), ['repeats_step']],
  ['results that differ', times(10, ran('date', true, 'a'), ran('date', true, 'b')), []],
  ['ten around a change', [...times(9, ran('ls', true)), tree({ a: '1' }), ran('ls', true)], []],
  ['notes alone', times(10, event('run.progressed', { note: 'Thinking' })), []],
  ['a failure that alternates with cat', times(5, ran('npm test', false), ran('cat a', true)), ['repeats_failure']],
  ['a failure between edits', times(5, ran('npm test', false), ran('sed -i', true), tree({ a: '1' })), []],
  ['a failure that is mended', [...times(5, ran('npm test', false)), ran('npm test', true)], []],
])('repeated steps: %s', (_name, events, codes) => {
  expect(Object.keys(new TestAgent().send(start('r1'), ...events).warnings)).toEqual(codes);
});

test.each([
  ['an answer to a question', [start('r1'), baseline({})], false],
  ['a turn on an item', [start('r1'), baseline({}), work('#1')], false],
  ['an item called done', [start('r1'), baseline({}), event('work.finished', { key: '#1', outcome: 'done' })], true],
  ['a goal', [goal('g1'), start('g1'), baseline({})], true],
  ["a conversation's turn on a goal", [connected({}), goal('g1'), start('g1'), baseline({})], false],
])('what claims completion: %s', (_name, events, warned) => {
  expect('completed_without_change' in new TestAgent().send(...events, end()).warnings).toBe(warned);
});

test('an agent is unknown until the last part of its backlog has come', () => {
  const agent = new TestAgent().send(start('r1'), end(), event('events.waiting', { count: 40 }));
  expect([agent.activity, agent.send(start('r2')).activity]).toEqual(['unknown catching_up', 'working']);
});

test.each([
  ['prompt', undefined],
  ['declared', '#77'],
])('an item from the source %s, once its conversation acts as the Lead', (source, kept) => {
  const agent = new TestAgent().send(connected({}), start('r1'), work('#77', { source }));
  expect(agent.send(connected({ actsAsLead: true })).state.work.current?.key).toBe(kept);
});
