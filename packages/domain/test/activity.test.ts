import { describe, expect, test } from 'vitest';
import { isSettled, vitalsOf } from '../src/index.ts';
import { baseline, end, event, goal, iso, MINUTE, START, start, TestAgent, tree, work } from './support/agent.ts';

const pause = (reason: string, rest = {}) => event('run.paused', { reason, ...rest });
const progress = (rest = {}) => event('run.progressed', rest);
const stop = (runId: string) => event('order.issued', { orderId: `s-${runId}`, kind: 'stop', by: 'lead', runId });

describe('stalls', () => {
  test('silence stalls a run by the clock alone, and its work item is kept', () => {
    const agent = new TestAgent().send(start('r1'), work('#7'));
    expect(agent.wait(14).activity).toBe('working');
    expect(agent.verdict.dueAt).toBe(START + 15 * MINUTE);
    expect(agent.wait(1).activity).toBe('stalled no_progress');
    expect(agent.state.work.current?.key).toBe('#7');
  });

  test('progress clears a stall, and the end is accepted', () => {
    const agent = new TestAgent().send(start('r1')).wait(20);
    expect(agent.send(progress()).activity).toBe('working');
    expect(agent.send(end()).activity).toBe('idle');
  });

  test('heartbeats and snapshots are contact, not progress', () => {
    const agent = new TestAgent().send(start('r1')).wait(16).heartbeat(30).send(tree({}));
    expect(agent.verdict).toMatchObject({ activity: 'stalled', reason: 'no_progress', canWork: true });
  });

  test('a long command stalls the run, and the step names it', () => {
    const agent = new TestAgent().send(start('r1'), progress({ command: 'npm test' })).wait(20);
    expect([agent.activity, agent.state.core.open?.step]).toEqual(['stalled no_progress', 'npm test']);
  });

  test('three missed heartbeats lose contact', () => {
    const agent = new TestAgent().send(start('r1')).heartbeat(20);
    expect(agent.wait(0.9).activity).toBe('working');
    expect(agent.wait(0.2).verdict).toMatchObject({ activity: 'stalled', reason: 'no_contact', canWork: false });
  });

  test("liveness goes by the server's clock, and no time lies ahead of it", () => {
    const slow = new TestAgent().send({ ...start('r1'), at: iso(START - 120 * MINUTE) });
    const fast = new TestAgent().send({ ...start('r1'), at: iso(START + 1440 * MINUTE) });
    expect([slow.activity, fast.state.runs.recent[0]?.startedAt]).toEqual(['working', START]);
    expect(fast.wait(15).activity).toBe('stalled no_progress');
  });
});

describe('contact', () => {
  test('an agent that never reported is unknown, not idle', () => {
    expect(new TestAgent().verdict).toMatchObject({ activity: 'unknown', reason: 'never_reported', canWork: false });
    expect(new TestAgent().heartbeat(30).activity).toBe('idle');
  });

  test('with events but no heartbeat it is offline after an hour', () => {
    const agent = new TestAgent().send(event('agent.connected'));
    expect([agent.wait(59).activity, agent.wait(1).activity]).toEqual(['idle', 'offline']);
  });

  test('a disconnect holds until the next contact, and ends the promise of heartbeats', () => {
    const agent = new TestAgent().heartbeat(10).send(event('agent.disconnected'));
    expect(agent.activity).toBe('offline');
    expect(agent.wait(1).send(start('r1')).wait(5).activity).toBe('working');
  });
});

describe('pauses', () => {
  test('only a resume, progress or the end clears a permission prompt', () => {
    const agent = new TestAgent().send(
      start('r1'),
      pause('permission', { question: 'Run it?' }),
      baseline({}),
      work('#1'),
    );
    expect(agent.wait(30).heartbeat(60).activity).toBe('needs_input permission');
    expect(agent.state.core.open?.pause?.question).toBe('Run it?');
    expect(agent.send(event('run.resumed')).activity).toBe('working');
  });

  test('a usage limit waits until its reset and a stall window more', () => {
    const agent = new TestAgent({ offlineAfterSeconds: 86_400 }).send(
      start('r1'),
      pause('rate_limit', { until: iso(START + 120 * MINUTE) }),
    );
    expect([agent.wait(134).activity, agent.wait(1).activity]).toEqual(['waiting rate_limit', 'stalled no_progress']);
  });

  test('prose never sets state', () => {
    expect(new TestAgent().send(start('r1'), progress({ note: 'hit a rate limit, needs input' })).activity).toBe(
      'working',
    );
  });

  test('a paused agent is settled until the Lead answers it', () => {
    const agent = new TestAgent().send(start('r1'), pause('question'));
    const settled = () => isSettled(vitalsOf(agent.state), agent.verdict);
    expect(settled()).toBe(true);
    agent.send(event('order.issued', { orderId: 'p1', kind: 'prompt', by: 'lead', text: 'Yes' }));
    expect(settled()).toBe(false);
    agent.send(event('order.accepted', { orderId: 'p1' }), event('run.resumed'), pause('question'));
    expect(settled()).toBe(true);
  });

  test('a run that ended needs_human needs input', () => {
    expect(new TestAgent().send(start('r1'), end('needs_human')).wait(120).activity).toBe('needs_input needs_human');
  });
});

describe('runs out of order', () => {
  test("a first run's late end leaves the second open", () => {
    const agent = new TestAgent().send(start('r1'), start('r2'), end('completed', { runId: 'r1' }));
    expect(agent.state.core.open?.runId).toBe('r2');
    expect(agent.state.runs.recent.map(({ outcome }) => outcome)).toEqual([undefined, 'superseded']);
  });

  test('nothing reopens an ended run', () => {
    const agent = new TestAgent().send(
      end('failed', { runId: 'r1' }),
      start('r1'),
      progress({ runId: 'r1' }),
      progress(),
    );
    expect([agent.activity, agent.state.runs.count]).toEqual(['idle', 1]);
    expect(agent.state.runs.recent[0]).toMatchObject({ objective: 'Work through open bugs', outcome: 'failed' });
  });

  test('progress opens a run that was never seen', () => {
    expect(new TestAgent().send(progress({ runId: 'r9' })).activity).toBe('working');
  });

  test('a tool result after the turn ended leaves it idle', () => {
    const result = event('message.recorded', { role: 'tool', text: 'ok' });
    expect(new TestAgent().send(start('r1'), end(), progress({ runId: 'r1' }), result).activity).toBe('idle');
  });

  test("the late end of a run from before the last does not hide the last one's plea", () => {
    const agent = new TestAgent().wait(5).send(start('r1'), end('needs_human'));
    expect(agent.send({ ...end('completed', { runId: 'r0' }), at: iso(START) }).activity).toBe(
      'needs_input needs_human',
    );
  });

  test("an old run's late answer does not displace a newer run's", () => {
    const answer = (runId: string) => event('message.recorded', { runId, role: 'assistant', text: runId });
    const agent = new TestAgent().send(start('r1'), start('r2'), answer('r2'), end(), answer('r1'));
    expect(agent.bodies.get(agent.state.core.messages.answerAt ?? 0)).toBe('r2');
  });

  test("an old run's events are no progress of the open one", () => {
    const agent = new TestAgent()
      .send(start('r1'), start('r2'))
      .wait(16)
      .send(progress({ runId: 'r1' }));
    expect(agent.activity).toBe('stalled no_progress');
  });
});

describe('orders', () => {
  test("a goal waits, and stalls a window after the last run's end", () => {
    const agent = new TestAgent().send(start('r1'), goal('g1')).wait(10).send(end());
    expect([agent.wait(14).activity, agent.wait(1).activity]).toEqual(['waiting queued', 'stalled not_picked_up']);
  });

  test("a goal's start accepts it and declares its item", () => {
    const agent = new TestAgent().send(goal('g1', { workItem: { key: '#42' } }), start('g1'));
    expect(agent.state.work.current).toMatchObject({ key: '#42', source: 'declared' });
    expect(agent.send(end()).activity).toBe('idle');
  });

  test('a cancelled goal that its Pilot begins all the same is working, and asked to stop', () => {
    const agent = new TestAgent().send(event('agent.connected'), goal('g1'), stop('g1'));
    expect(agent.activity).toBe('idle');
    expect([agent.send(start('g1')).activity, agent.state.core.open?.stopRequestedAt]).toEqual(['working', START]);
  });

  test('once its Pilot has ended a cancelled goal, a late start opens nothing', () => {
    const agent = new TestAgent().send(goal('g1'), stop('g1'), end('completed', { runId: 'g1' }), start('g1'));
    expect([agent.activity, agent.state.runs.recent[0]?.outcome]).toEqual(['idle', 'completed']);
  });

  test('a stop affects only the run that it names', () => {
    expect(new TestAgent().send(start('r1'), start('r2'), stop('r1')).state.core.open?.stopRequestedAt).toBeUndefined();
  });
});
