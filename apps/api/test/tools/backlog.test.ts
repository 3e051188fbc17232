import { readBacklogHead } from '@muster/db';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { act, end, event, musterForFile, say, start } from '../../../../testing/index.ts';

const muster = musterForFile({ apis: 2 });

const SHOP = { name: 'shop', githubRepo: 'acme/shop', host: 'box', path: '/src/shop' };
const tree = (paths: string[] = [], rest = {}) =>
  event('tree.observed', { repo: SHOP, files: paths.map((path) => ({ path, status: 'modified' })), ...rest });
const codes = ({ warnings = [] }) => warnings.map(({ code }) => code);
const keysOf = (orders) => orders.map(({ workItem }) => workItem?.key);

async function team() {
  const made = await muster.workspace();
  const { lead, register } = made;
  async function pilot(name: string, connection = {}, fields = {}) {
    const agent = await register(name, fields);
    await agent.report(event('agent.connected', { orders: 'loop', repo: 'acme/shop', host: 'box', ...connection }));
    return agent;
  }
  const goal = (key: string, rest = {}) => ({ repo: 'shop', objective: `Close ${key}`, workItem: { key }, ...rest });
  return {
    ...made,
    pilot,
    goal,
    delegate: (key: string, rest = {}) => lead.tool('delegate_goal', goal(key, rest)),
    check: ({ runId }) => lead.tool('check_delegation', { runId }),
    /** Resolves once the agent's inbox poll has reached the server. */
    listening: ({ instanceId }) =>
      expect.poll(() => muster.sql(`select from presence where instance_id = '${instanceId}'`)).toHaveLength(1),
  };
}

const begin = (agent, { runId, workItem }) =>
  agent.report(
    start(runId),
    tree([], { baseline: true, branch: `fix/${workItem.key.slice(1)}`, head: 'a1' }),
    act('commit', true, 'Oil it'),
    tree([], { branch: `fix/${workItem.key.slice(1)}`, head: 'b2', unpushed: 1 }),
  );
const finish = (agent, { workItem: { key } }, outcome = 'done') =>
  agent.report(event('work.finished', { key, outcome }), end(outcome === 'done' ? 'completed' : 'failed'));

/** Takes the next goal and works it to its end. */
async function work(agent, outcome?: string) {
  const [order] = await agent.inbox();
  if (order) await begin(agent, order).then(() => finish(agent, order, outcome));
  return order;
}

describe('the backlog', () => {
  test('goes oldest first, and a goal waits for its items and is told where they are', async () => {
    const { lead, pilot, delegate, check, verify } = await team();
    const shop = await pilot('Shop');
    await delegate('#1');
    const second = await delegate('#2', { after: ['1'] });
    await delegate('#3', { repo: 'https://github.com/Acme/shop.git' });
    const waiting = { state: 'queued', reason: 'not_done', waitingFor: [{ key: '#1', state: 'queued' }] };
    expect(await check(second)).toMatchObject(waiting);
    const before = await lead.tool('work_status');
    expect(before.counts).toEqual({ queued: 3 });
    await shop.inbox();
    const given = await lead.tool('work_status');
    expect((await lead.tool('work_status', { key: '2' })).items).toMatchObject([{ ...waiting, runId: second.runId }]);
    const orders = [await work(shop), await work(shop), await work(shop), await work(shop)];
    expect(keysOf(orders.slice(0, 3))).toEqual(['#1', '#2', '#3']);
    expect(orders[3]).toBeUndefined();
    for (const { position } of [before, given])
      expect((await lead.tool('work_status', { asOf: `${position}` })).counts).toEqual({ queued: 3 });
    expect(orders[1]).toMatchObject({ runId: second.runId, after: [{ key: '#1', branch: 'fix/1' }] });
    expect(orders[1].briefing).toContain('#1 is on the branch fix/1');
    expect(await check(second)).toMatchObject({ state: 'ended', instanceId: shop.instanceId });
    await verify();
  });

  test('goes only to a free Pilot below the Lead, in that repository', async () => {
    const { pilot, delegate, http } = await team();
    const others = [
      await pilot('Docs', { repo: 'acme/docs' }),
      await pilot('Stranger', {}, { supervisorId: null }),
      await pilot('Lead', { actsAsLead: true }),
      await pilot('Conversation', { orders: 'hooks' }),
      await pilot('Busy'),
      await pilot('Asking'),
    ];
    await others[4].report(start());
    await others[5].report(start(), end('needs_human'));
    await delegate('#1');
    for (const agent of others) expect(await agent.inbox()).toEqual([]);
    const declining = await pilot('Declining');
    expect((await http('GET', `/v1/instances/${declining.instanceId}/inbox?backlog=false`)).body.orders).toEqual([]);
    expect(keysOf(await others[3].inbox(1))).toEqual(['#1']);
  });

  test('wakes a waiting Pilot when a goal comes, and when another agent ends its wait, on either API', async () => {
    const { pilot, delegate, via, listening } = await team();
    const [one, two] = [await pilot('One'), await pilot('Two')];
    const first = one.inbox(20_000);
    await listening(one);
    await delegate('#1');
    const [order] = await first;
    await delegate('#2', { instanceId: 'Two', after: ['#1'] });
    const second = via(1).agent(two.instanceId, two.token).inbox(20_000);
    await listening(two);
    await begin(one, order).then(() => finish(one, order));
    expect(keysOf(await second)).toEqual(['#2']);
  });

  test('holds a goal for a failed item and says so, until that item is done after all', async () => {
    const { lead, pilot, delegate, check } = await team();
    const shop = await pilot('Shop');
    await delegate('#1', { batch: 'b' });
    const held = await delegate('#2', { after: ['#1'], batch: 'b' });
    await delegate('#3', { after: ['#2'], batch: 'b' });
    const wait = () => lead.tool('orchestration_wait_agents', { batch: 'b', timeoutMs: 0 });
    expect(await wait()).toMatchObject({ done: false });
    await begin(shop, (await shop.inbox())[0]).then(() => shop.report(end('failed')));
    expect(await shop.inbox()).toEqual([]);
    expect(await check(held)).toMatchObject({ reason: 'item_failed', waitingFor: [{ key: '#1', failed: true }] });
    const settled = await wait();
    expect([settled.done, codes(settled)]).toEqual([true, ['goals_waiting', 'item_failed']]);
    await delegate('#1');
    expect(keysOf([await work(shop), await work(shop), await work(shop)])).toEqual(['#1', '#2', '#3']);
  });

  test('with afterLanded, done is not enough', async () => {
    const { pilot, delegate, check } = await team();
    const shop = await pilot('Shop');
    await delegate('#1');
    const held = await delegate('#2', { after: ['#1'], afterLanded: true });
    const [order] = await shop.inbox();
    await begin(shop, order);
    await finish(shop, order);
    expect(await shop.inbox()).toEqual([]);
    expect(await check(held)).toMatchObject({ reason: 'not_landed', waitingFor: [{ key: '#1', state: 'done' }] });
    await shop.report(event('delivery.observed', { repo: SHOP, tips: [{ head: 'b2', stage: 'landed' }] }));
    expect(await shop.inbox()).toMatchObject([{ after: [{ key: '#1', landed: true }] }]);
  });

  test('warns of what it does not know, with the candidates, and refuses a cycle', async () => {
    const { lead, pilot, delegate, goal, check } = await team();
    await (await pilot('Shop')).inbox();
    const lost = await delegate('#1', { repo: 'shpo' });
    expect(lost.warnings).toMatchObject([{ code: 'unknown_repo', message: expect.stringContaining('acme/shop') }]);
    expect(await check(lost)).toMatchObject({ state: 'queued', reason: 'no_pilot', noPilot: true });
    expect((await delegate('#2', { after: ['#4'] })).warnings).toMatchObject([
      { code: 'unknown_item', message: expect.stringContaining('#1') },
    ]);
    expect(codes(await delegate('#3', { after: ['#2'] }))).toEqual([]);
    expect(codes(await delegate('#3', { idempotencyKey: 'k' }))).toEqual(['already_delegated']);
    expect(codes(await delegate('#3', { idempotencyKey: 'k' }))).toEqual(['already_issued']);

    const refusalOf = async (args: object) => (await lead.attempt('delegate_goal', args)).message;
    expect(await refusalOf(goal('#4', { after: ['#3'] }))).toContain('#4 waits for #3 waits for #2 waits for #4');
    expect(await refusalOf(goal('#5', { after: ['acme/shop#5'] }))).toContain('cycle');
    expect(await refusalOf(goal('#4', { after: ['#3'], repo: 'docs' }))).toBeUndefined();
    expect(await refusalOf(goal('#6', { repo: undefined }))).toContain('instanceId is missing');
    expect(await refusalOf(goal('#6', { afterLanded: true }))).toContain('after is missing');
  });

  test('lets only its Lead, or one above, see and withdraw a goal', async () => {
    const { lead, register, pilot, goal, check, id } = await team();
    const [middle, peer] = [await register('Middle'), await register('Peer')];
    const shop = await pilot('Shop', {}, { supervisorId: middle.instanceId });
    const { runId } = await middle.tool('delegate_goal', goal('#1'));
    for (const tool of ['check_delegation', 'stop_work'])
      expect(await peer.attempt(tool, { runId })).toMatchObject({ error: 'run_not_found' });
    expect(await lead.tool('stop_work', { runId })).toMatchObject({ state: 'cancelled' });
    expect(await check({ runId })).toMatchObject({ state: 'ended', outcome: 'cancelled' });
    expect(await shop.inbox()).toEqual([]);

    await middle.tool('delegate_goal', goal('#2', { instanceId: 'Shop', after: ['#9'] }));
    await middle.tool('orchestration_close_agent', { instanceId: 'Shop' });
    expect(await readBacklogHead(muster.db, id)).toMatchObject({ goalsWait: false });
  });

  test('keeps its Pilots when a batch is closed, and takes back a closed one that connects again', async () => {
    const { lead, pilot, delegate } = await team();
    const shop = await pilot('Shop');
    await delegate('#1', { batch: 'b' });
    await work(shop);
    expect(await lead.tool('orchestration_close_agent', { batch: 'b' })).toMatchObject({ closed: [] });
    await lead.tool('orchestration_close_agent', { instanceId: 'Shop' });
    await delegate('#2');
    expect(await shop.inbox()).toEqual([]);
    await shop.report(event('agent.connected', { orders: 'loop', repo: 'acme/shop' }));
    expect(keysOf(await shop.inbox())).toEqual(['#2']);
  });

  test('gives each goal to one Pilot, where all of them ask both APIs at once', async () => {
    const { pilot, delegate, via, verify } = await team();
    const pilots = await Promise.all(Array.from({ length: 6 }, (_, index) => pilot(`Pilot ${index}`)));
    for (const key of ['#1', '#2', '#3', '#4']) await delegate(key);
    await Promise.all(
      pilots.flatMap(({ instanceId, token }) => [0, 1].map((api) => via(api).agent(instanceId, token).inbox())),
    );
    const inboxes = await Promise.all(pilots.map((agent) => agent.inbox()));
    expect(inboxes.map(keysOf).sort()).toEqual([[], [], ['#1'], ['#2'], ['#3'], ['#4']]);
    await verify();
  });

  test('starts a goal once, never before what it waits for, and loses none, whatever happens in whatever order', async () => {
    const anyKey = fc.integer({ min: 1, max: 6 }).map((number) => `#${number}`);
    const anyNeighbour = fc.constantFrom(-1, -1, -1, -2, -2, -3, 1);
    const anyStep = fc.oneof(
      { weight: 3, arbitrary: fc.record({ delegateAfter: fc.uniqueArray(anyNeighbour, { maxLength: 2 }) }) },
      { weight: 4, arbitrary: fc.record({ advance: fc.uniqueArray(fc.nat(2), { minLength: 1 }), fails: fc.nat(4) }) },
      { weight: 1, arbitrary: fc.record({ withdraw: anyKey }) },
    );
    const anyPlan = fc.array(fc.tuple(anyStep, fc.nat(1)), { minLength: 10, maxLength: 16 });
    const { register, pilot, via, goal, verify } = await team();
    const seen = { started: 0, held: 0, afterOthers: 0 };

    async function play(plan) {
      const boss = await register('Boss');
      const pilots = await Promise.all([0, 1, 2].map((n) => pilot(`P${n}`, {}, { supervisorId: boss.instanceId })));
      const on = (api: number, { instanceId, token }) => via(api).agent(instanceId, token);
      const goals = new Map<string, { runId: string; after: string[]; fate?: string }>();
      const inHand = [];
      async function advance(index: number, api: number, outcome = 'done') {
        const agent = on((api + index) % 2, pilots[index]);
        const order = inHand[index] ?? (await agent.inbox()).find(({ kind }) => kind === 'goal');
        if (!order) return false;
        const known = goals.get(order.workItem.key);
        if (inHand[index]) {
          [known.fate, inHand[index]] = [outcome, undefined];
          return finish(agent, order, outcome);
        }
        expect([order.runId, known.fate]).toEqual([known.runId, undefined]);
        expect(known.after.filter((key) => goals.get(key)?.fate !== 'done')).toEqual([]);
        [known.fate, inHand[index]] = ['running', order];
        seen.started++;
        seen.afterOthers += known.after.length;
        return begin(agent, order);
      }
      for (const [step, api] of plan) {
        const lead = on(api, boss);
        if (step.advance) await Promise.all(step.advance.map((n) => advance(n, api, step.fails ? 'done' : 'failed')));
        if (step.delegateAfter) {
          const number = goals.size + 1;
          const after = step.delegateAfter.flatMap((offset) => (number + offset > 0 ? `#${number + offset}` : []));
          const { runId, error } = await lead.attempt('delegate_goal', goal(`#${number}`, { after }));
          if (runId) goals.set(`#${number}`, { runId, after });
          else expect(error).toBe('dependency_cycle');
        }
        const unwanted = goals.get(step.withdraw);
        if (unwanted && !unwanted.fate) {
          await lead.tool('stop_work', { runId: unwanted.runId });
          unwanted.fate = 'withdrawn';
        }
      }
      while ((await Promise.all([0, 1, 2].map((n) => advance(n, 0)))).some(Boolean));
      for (const { runId, after, fate } of goals.values()) {
        const { state, waitingFor } = await boss.tool('check_delegation', { runId });
        expect(state).toBe(fate ? 'ended' : 'queued');
        if (fate) continue;
        const unmet = after.filter((key) => goals.get(key)?.fate !== 'done');
        expect(waitingFor.map(({ key }) => key).sort()).toEqual(unmet.sort());
        seen.held++;
      }
    }
    await fc.assert(fc.asyncProperty(anyPlan, play), {
      seed: 20_260_811,
      numRuns: Number(process.env.FUZZ_SCALE ?? 1) * 6,
    });
    expect(Math.min(...Object.values(seen))).toBeGreaterThan(0);
    await verify();
  });
});

describe('reassign_work', () => {
  async function crashed() {
    const made = await team();
    const dead = await made.pilot('Dead', {});
    const first = await made.delegate('#3', { objective: `Mend the hinge. ${'Details. '.repeat(100)}`, batch: 'b' });
    await begin(dead, (await dead.inbox())[0]);
    await dead.report(tree(['half.ts'], { branch: 'fix/3' }), say('Half done.'));
    await made.delegate('#4', { instanceId: 'Dead', batch: 'b' });
    await made.delegate('#5', { instanceId: 'Dead', after: ['#3'], batch: 'b' });
    const reassign = (to?: string) => made.lead.attempt('reassign_work', { instanceId: 'Dead', to });
    return { ...made, dead, first, reassign, die: () => dead.report(event('agent.disconnected')) };
  }

  test('hands a dead agent’s item and goals to another, once, and tells the first to stop', async () => {
    const { lead, pilot, dead, first, reassign, die, check, verify, http } = await crashed();
    const heir = await pilot('Heir');
    expect(await reassign('Heir')).toMatchObject({ error: 'run_open' });
    await die();
    expect(await reassign('Hei')).toMatchObject({
      error: 'agent_not_found',
      candidates: [expect.stringMatching(/^Heir/)],
    });
    const { goals } = await reassign('Heir');
    expect(goals.map(({ key }) => key)).toEqual(['#3', '#4', '#5']);
    expect(await reassign('Heir')).toMatchObject({ goalsCount: 0 });

    const orders = await heir.inbox();
    expect(keysOf(orders)).toEqual(['#3', '#4']);
    const [apart] = (await http('GET', `/v1/instances/${heir.instanceId}/inbox?briefing=apart`)).body.orders;
    expect(apart.objective).toHaveLength(916);
    expect(orders[0].objective).toBe(`${apart.objective}\n\n${apart.briefing}`);
    const handover = { host: 'box', path: '/src/shop', branch: 'fix/3', files: ['half.ts'], commits: ['Oil it'] };
    expect(orders[0].handover).toMatchObject({ ...handover, answer: 'Half done.' });
    expect(orders[0].briefing).toContain('/src/shop on box, which is this machine');
    expect(await check(first)).toMatchObject({ outcome: 'abandoned', reassignedAs: orders[0].runId });
    expect(await dead.inbox()).toMatchObject([{ kind: 'stop', runId: first.runId }, { kind: 'stop' }]);
    await begin(heir, orders[0]).then(() => finish(heir, orders[0]));
    expect(keysOf(await heir.inbox())).toEqual(['#4', '#5']);
    await dead.report(event('run.progressed', { runId: first.runId }), end('cancelled'));
    expect((await lead.tool('work_status', { key: '#3' })).items).toMatchObject([{ state: 'done' }]);
    expect(await check(first)).toMatchObject({ outcome: 'cancelled', reassignedAs: orders[0].runId });
    await verify();
  });

  test('returns work to the backlog in its old turn, and tells another machine what it cannot reach', async () => {
    const { lead, pilot, reassign, die, delegate } = await crashed();
    await delegate('#6');
    await die();
    await reassign();
    const far = await pilot('Far', { host: 'elsewhere' });
    const orders = [await work(far), await work(far), await work(far), await work(far)];
    expect(keysOf(orders)).toEqual(['#3', '#4', '#5', '#6']);
    expect(orders[0].briefing).toContain('another machine: you cannot reach its uncommitted files');
    expect(await lead.tool('orchestration_wait_agents', { batch: 'b', timeoutMs: 0 })).toMatchObject({ done: true });
  });

  test('does not send an heir to the checkout of an earlier goal', async () => {
    const { lead, pilot, delegate } = await team();
    const [first, heir] = [await pilot('First'), await pilot('Heir')];
    for (const key of ['#1', '#2']) await delegate(key);
    await work(first);
    await first.report(start((await first.inbox())[0].runId), end('failed'));
    await lead.tool('reassign_work', { instanceId: 'First', to: 'Heir' });
    expect(await heir.inbox()).toMatchObject([{ briefing: expect.stringContaining('does not know where') }]);
  });

  test('does not give an idle agent its own work back', async () => {
    const { lead, pilot, delegate } = await team();
    const [stuck, other] = [await pilot('Stuck'), await pilot('Other')];
    await delegate('#1');
    await begin(stuck, (await stuck.inbox())[0]).then(() => stuck.report(end('needs_human')));
    await lead.tool('reassign_work', { instanceId: 'Stuck' });
    expect(await stuck.inbox()).toEqual([]);
    expect((await lead.see('Stuck')).activity).toBe('idle');
    expect(keysOf(await other.inbox())).toEqual(['#1']);
  });
});

test('a wait with after gives each result once, and follows a goal out of the backlog', async () => {
  const { lead, pilot, delegate } = await team();
  const [one, two] = [await pilot('One'), await pilot('Two')];
  const goals = [await delegate('#1', { batch: 'b' }), await delegate('#2', { batch: 'b' })];
  const wait = (rest) =>
    lead.tool('orchestration_wait_agents', { batch: 'b', mode: 'any', timeoutMs: 20_000, ...rest });
  const runsOf = ({ outputs }) => outputs.map(({ runId }) => runId);

  const [first] = await Promise.all([wait({}), work(one)]);
  expect([first.done, runsOf(first)]).toEqual([true, [goals[0].runId]]);
  expect(await wait({ after: first.position, timeoutMs: 0 })).toMatchObject({ done: false });
  const [second] = await Promise.all([wait({ after: first.position }), work(two)]);
  expect([second.done, runsOf(second)]).toEqual([true, [goals[1].runId]]);
  const last = await wait({ after: second.position });
  expect([last.done, codes(last)]).toEqual([false, ['nothing_to_wait_for']]);

  const ofAgents = (timeoutMs: number) => wait({ batch: undefined, after: last.position, timeoutMs });
  await one.report(start('own'));
  expect(await ofAgents(0)).toMatchObject({ done: false });
  const [third] = await Promise.all([ofAgents(20_000), one.tool('ask_lead', { question: 'Which?' })]);
  expect(third.outputs).toMatchObject([{ name: 'One', question: 'Which?' }]);
});

test('a wait for a batch follows an answer from the inbox to the end of its run', async () => {
  const { lead, pilot, delegate, check, verify } = await team();
  const shop = await pilot('Shop');
  const asking = await delegate('#1', { batch: 'b' });
  await begin(shop, (await shop.inbox())[0]).then(() => shop.report(end('needs_human')));
  const wait = (rest = {}) => lead.tool('orchestration_wait_agents', { batch: 'b', timeoutMs: 0, ...rest });
  const { position } = await wait();
  const { orderId } = await lead.tool('orchestration_send_prompt', { instanceId: 'Shop', prompt: 'Yes.' });
  expect(await wait()).toMatchObject({ done: false });
  await shop.report(start('answer'), event('order.accepted', { orderId }));
  expect(await wait()).toMatchObject({ done: false });
  await shop.report(end('completed'));
  const answer = { runId: 'answer', outcome: 'completed' };
  expect((await wait()).outputs).toMatchObject([{ runId: asking.runId, continuedAs: 'answer' }, answer]);
  expect((await wait({ after: position })).outputs).toMatchObject([answer]);
  expect(await check(asking)).toMatchObject({ continuedAs: 'answer' });
  await verify();
});

test('a wait with after gives a stall once, whether silence or a disconnect shows it', async () => {
  const { lead, pilot } = await team();
  const [silent, gone] = [await pilot('Silent', {}, { config: { stallAfterSeconds: 1 } }), await pilot('Gone')];
  await gone.report(start());
  const started = await silent.report(start());
  const wait = ({ position }, timeoutMs = 0) =>
    lead.tool('orchestration_wait_agents', { mode: 'any', after: position, timeoutMs });
  const first = await wait(started, 20_000);
  expect(first.outputs).toMatchObject([{ name: 'Silent', activity: 'stalled' }]);
  expect(await wait(first)).toMatchObject({ done: false });
  await gone.report(event('agent.disconnected'));
  const second = await wait(first);
  expect(second.outputs).toMatchObject([{ name: 'Gone', activity: 'stalled' }]);
  expect(await wait(second)).toMatchObject({ done: false });
});
