import { expect, test } from 'vitest';
import { Step } from '../../src/conversation/step.ts';
import { takeStep } from '../../src/conversation/take-step.ts';
import { newConversation } from '../../src/state/conversation.ts';

const ABLE = { deny: true, stop: true, steer: true, contextChars: 1000, continuations: 8, tokens: true, cost: true };
const call = { id: 'c1', name: 'sh', cwd: '/shop', command: 'git push', files: [], readsOnly: false };
const STARTING = { kind: 'call.starting', call };
const PUSH = { kind: 'push.trunk', summary: 'Push to origin/main', ok: null };
const inbox = (orders, config = {}) => ({ inbox: { orders, config } });
const prompt = (orderId) => ({ orderId, kind: 'prompt', text: `Use cents (${orderId})` });

/** A conversation of a made-up client, one prompt in. */
function working(abilities = {}) {
  const conversation = newConversation('s1', 0);
  const events = [];
  const circumstances = { host: 'box', engine: 'any', can: { ...ABLE, ...abilities }, now: 0, newRunId: () => 'r1' };
  function hear(signal, evidence = {}) {
    const step = new Step(signal, conversation, evidence, circumstances);
    takeStep(step);
    events.push(...step.events);
    return step.reply;
  }
  hear({ kind: 'prompt', text: 'Fix the total', byClient: false });
  return { hear, sent: (type) => events.filter((event) => event.type === type).map(({ data }) => data) };
}

test('the server learns what a client cannot do', () => {
  const unable = working({ deny: false, steer: false, continuations: 0, tokens: false, cost: false });
  expect([...working().sent('agent.connected'), ...unable.sent('agent.connected')]).toMatchObject([
    { orders: 'hooks', reportsTokens: true, reportsCost: true, enforcesAuthority: true },
    { orders: 'none', reportsTokens: false, reportsCost: false, enforcesAuthority: false },
  ]);
});

test.each([true, false])('with deny: %s, a call is recorded as denied only if it was', (deny) => {
  const { hear, sent } = working({ deny });
  const reply = hear(STARTING, { ...inbox([], { mergeAuthority: 'pr', enforceAuthority: true }), planned: [PUSH] });
  expect(reply.deny !== undefined).toBe(deny);
  expect(sent('act.recorded').map(({ ok }) => ok)).toEqual(deny ? [false] : []);
});

test.each([true, false])('with stop: %s, a stopped run ends at once only if the turn does', (stop) => {
  const { hear, sent } = working({ stop });
  const reply = hear(STARTING, inbox([{ orderId: 'o1', kind: 'stop', runId: 'r1' }]));
  expect([reply.halt !== undefined, sent('run.ended').length]).toEqual([stop, Number(stop)]);
  hear({ kind: 'turn.ended' });
  expect(sent('run.ended')).toMatchObject([{ outcome: 'cancelled' }]);
});

test("a prompt waits for the turn's end where the client cannot steer", () => {
  const { hear, sent } = working({ steer: false });
  expect([hear(STARTING, inbox([prompt('o1')])).context, sent('order.accepted')]).toEqual([[], []]);
  expect(hear({ kind: 'turn.ended' }, inbox([prompt('o1')])).carryOn).toContain('Use cents');
});

test('no order is accepted beyond the continuations that the client honours', () => {
  const { hear, sent } = working({ continuations: 2 });
  const waiting = inbox(['o1', 'o2', 'o3'].map(prompt));
  for (let turn = 0; turn < 3; turn++) hear({ kind: 'turn.ended' }, waiting);
  expect(sent('order.accepted').map(({ orderId }) => orderId)).toEqual(['o1', 'o2']);
  expect(sent('run.ended')).toHaveLength(1);
});

test("a call that the client refused is known not done, and is not recorded again after Muster's own denial", () => {
  const { hear, sent } = working();
  const guarded = { ...inbox([], { mergeAuthority: 'pr', enforceAuthority: true }), planned: [PUSH] };
  hear({ kind: 'call.refused', call, byHook: true }, guarded);
  expect(sent('act.recorded')).toEqual([]);
  hear({ kind: 'call.refused', call, byHook: false }, guarded);
  expect(sent('act.recorded')).toMatchObject([{ runId: 'r1', kind: 'push.trunk', ok: false }]);
});
