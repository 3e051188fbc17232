import { describe, expect, test } from 'vitest';
import { act, end, event, say, start, teamsForFile } from '../../../../testing/index.ts';

const { team, pair } = teamsForFile();
const goal = { instanceId: 'Shop', objective: 'Fix the cart' };
const codes = ({ warnings = [] }: { warnings?: { code: string }[] }) => warnings.map(({ code }) => code);

describe('delegating', () => {
  test('a retried goal or prompt is one order', async () => {
    const { lead, pilot } = await pair();
    const goals = await Promise.all(
      Array.from({ length: 6 }, () => lead.tool('delegate_goal', { ...goal, idempotencyKey: 'once' })),
    );
    const prompts = await Promise.all(
      [1, 2].map(() =>
        lead.tool('orchestration_send_prompt', { instanceId: 'Shop', prompt: 'Hurry', idempotencyKey: 'once' }),
      ),
    );
    expect([new Set(goals.map(({ runId }) => runId)).size, prompts[0].orderId]).toEqual([1, prompts[1].orderId]);
    expect((await pilot.inbox()).map(({ kind }: { kind: string }) => kind)).toEqual(['goal', 'prompt']);
    await pilot.report(start(goals[0].runId), event('order.accepted', { orderId: prompts[0].orderId }));
    expect(await pilot.inbox()).toEqual([]);
  });

  test('a run is followed from queued to ended, with its item, acts and files', async () => {
    const { lead, pilot } = await pair();
    const { runId } = await lead.tool('delegate_goal', { ...goal, workItem: '{"key":"#42"}' });
    expect(await lead.tool('check_delegation', { runId })).toMatchObject({
      state: 'queued',
      activity: 'waiting',
      workItem: { key: '#42' },
    });
    const tree = (files: object[], baseline = false) =>
      event('tree.observed', { repo: { name: 'shop' }, files, baseline });
    await pilot.report(
      start(runId),
      tree([], true),
      tree([{ path: 'cart.ts', status: 'modified', hash: '1' }]),
      act('commit'),
      tree([]),
    );
    expect((await lead.tool('check_delegation', { runId })).state).toBe('open');
    await pilot.report(end(), start('next'));
    expect(await lead.tool('check_delegation', { runId })).toMatchObject({
      state: 'ended',
      outcome: 'completed',
      workItem: { key: '#42', outcome: 'unfinished' },
      acts: [{ kind: 'commit' }],
      treeChanges: { files: ['cart.ts'] },
    });
  });

  test('a run is not credited with what a later run made of its item', async () => {
    const { lead, pilot } = await pair();
    const item = event('work.started', { key: '#42' });
    await pilot.report(start('r1'), item, end('failed'), start('r2'), item);
    await pilot.report(event('work.finished', { key: '#42', outcome: 'done' }));
    const itemOf = async (runId: string) => (await lead.tool('check_delegation', { runId })).workItem;
    expect([await itemOf('r1'), (await itemOf('r2')).outcome]).toEqual([{ key: '#42', laterRunId: 'r2' }, 'done']);
  });

  test('the Lead is told when an order cannot be delivered now, or a limit cannot hold', async () => {
    const { lead, pilot } = await pair({ maxCostUsd: 1 });
    expect(codes(await lead.tool('delegate_goal', goal))).toEqual(['inbox_not_read']);
    await pilot.inbox();
    expect(codes(await lead.tool('delegate_goal', goal))).toEqual([]);
    await pilot.report(event('agent.connected', { orders: 'hooks', reportsCost: false }));
    expect(codes(await lead.tool('delegate_goal', goal))).toEqual(['not_delivered_yet', 'limit_cannot_hold']);
  });

  test.each([
    ['delegate_goal', { objective: 'x' }],
    ['orchestration_send_prompt', { prompt: 'x' }],
    ['stop_work', {}],
    ['acknowledge_acts', { upTo: 1 }],
    ['orchestration_close_agent', {}],
  ])('%s takes neither part of a name nor an outsider', async (tool, args) => {
    const { lead, pilot } = await pair();
    const { lead: stranger } = await team();
    expect(await lead.attempt(tool, { ...args, instanceId: 'Sho' })).toMatchObject({
      success: false,
      candidates: [`Shop [${pilot.instanceId}]`],
    });
    expect(await stranger.attempt(tool, { ...args, instanceId: pilot.instanceId })).toMatchObject({
      success: false,
      error: 'agent_not_found',
    });
    expect(await pilot.inbox()).toEqual([]);
  });
});

describe('waiting', () => {
  test('on an agent that has finished returns at once, and expiry is a short success', async () => {
    const { lead, pilot } = await pair();
    await pilot.report(start('r1'), say('Half way. '.repeat(500)));
    const expired = await lead.attempt('orchestration_wait_agents', { timeoutMs: 50 });
    expect([expired.success, expired.done, expired.outputs, expired.content.length < 600]).toEqual([
      true,
      false,
      undefined,
      true,
    ]);
    await pilot.report(say('Done.'), end());
    expect(await lead.tool('orchestration_wait_agents', { timeoutMs: 600_000 })).toMatchObject({
      done: true,
      outputs: [{ latestAssistantText: 'Done.' }],
    });
  });

  test('wakes on a stall falling due', async () => {
    const { lead, pilot } = await pair({ stallAfterSeconds: 1 });
    await pilot.report(start('r1'));
    expect(await lead.tool('orchestration_wait_agents', { timeoutMs: 600_000 })).toMatchObject({
      done: true,
      outputs: [{ activity: 'stalled' }],
    });
  });

  test('gives a question, and goes on once it is answered', async () => {
    const { lead, pilot } = await pair();
    await pilot.report(start('r1'));
    const asked = lead.tool('orchestration_wait_agents', { timeoutMs: 600_000 });
    await pilot.report(event('run.paused', { reason: 'question', question: 'Drop it?' }));
    expect((await asked).outputs[0].question).toBe('Drop it?');
    const polling = pilot.inbox(60_000);
    await lead.tool('orchestration_send_prompt', { instanceId: 'Shop', prompt: 'Yes' });
    expect(await polling).toMatchObject([{ kind: 'prompt', text: 'Yes' }]);
    expect((await lead.tool('orchestration_wait_agents', { timeoutMs: 0 })).done).toBe(false);
  });

  test('for a goal behind a question says that it has not begun, and where the whole question is', async () => {
    const { lead, pilot } = await pair();
    await pilot.report(start('r1'), event('run.paused', { reason: 'question', question: 'Drop it? '.repeat(50) }));
    const { runId } = await lead.tool('delegate_goal', goal);
    expect(await lead.tool('orchestration_wait_agents', { runIds: runId })).toMatchObject({
      note: expect.stringContaining('cut question'),
      outputs: [{ state: 'queued', question: expect.stringContaining('Drop it?') }],
    });
  });

  test('for any or all of a batch, whose agents are then closed together', async () => {
    const { lead, hire } = await team();
    const [one, two] = [await hire('One'), await hire('Two')];
    await (await hire('Bystander')).report(start('r1'));
    const delegate = async (instanceId: string) =>
      (await lead.tool('delegate_goal', { ...goal, instanceId, batch: 'bugs' })).runId;
    await one.report(start(await delegate('One')));
    await two.report(start(await delegate('Two')));
    const wait = (mode: string) => lead.tool('orchestration_wait_agents', { batch: 'bugs', mode, timeoutMs: 600_000 });
    const [any, all] = [wait('any'), wait('all')];
    await two.report(say('Two done.'), end(), start('more'), say('Something else.'), end());
    expect(await any).toMatchObject({
      total: 2,
      outputs: [{ name: 'Two', latestAssistantText: 'Two done.' }, { name: 'One' }],
    });
    expect(await lead.tool('orchestration_close_agent', { batch: 'bugs' })).toMatchObject({
      closed: [two.instanceId],
      skipped: [{ name: 'One', reason: 'run_open' }],
    });
    await one.report(end('failed'));
    expect((await all).outputs.map(({ outcome }: { outcome: string }) => outcome)).toEqual(['failed', 'completed']);
  });
});

describe('stopping', () => {
  test('a stop is requested, once, and never called stopped', async () => {
    const { lead, pilot } = await pair();
    expect((await lead.tool('stop_work', { instanceId: 'Shop' })).state).toBe('nothing_running');
    await pilot.report(start('r1'));
    const stops = await Promise.all([1, 2, 3].map(() => lead.tool('stop_work', { instanceId: 'Shop' })));
    expect(stops.map(({ state }) => state).sort()).toEqual(['already_requested', 'already_requested', 'requested']);
    expect(await pilot.inbox()).toMatchObject([{ kind: 'stop', runId: 'r1' }]);
    expect(await lead.see('Shop')).toMatchObject({ activity: 'working', stopRequestedAt: expect.any(String) });
    expect((await lead.attempt('stop_work', { instanceId: 'Shop', runId: 'typo' })).error).toBe('run_not_found');
  });

  test('nothing_running says what the agent goes on with', async () => {
    const { lead, pilot } = await pair();
    await pilot.report(start('r1'), start('r2', { continues: 'r1' }));
    await lead.tool('orchestration_send_prompt', { instanceId: 'Shop', prompt: 'Go on' });
    expect(await lead.tool('stop_work', { instanceId: 'Shop', runId: 'r1' })).toEqual({
      state: 'nothing_running',
      runId: 'r1',
      otherRunOpen: 'r2',
      promptsStillQueued: 1,
    });
  });

  test('cancelling a queued goal leaves the open run alone, and tells the Pilot', async () => {
    const { lead, pilot } = await pair();
    await pilot.report(start('r1'));
    const { runId } = await lead.tool('delegate_goal', goal);
    expect((await lead.tool('stop_work', { instanceId: 'Shop', runId })).state).toBe('cancelled');
    expect(await pilot.inbox()).toMatchObject([{ kind: 'stop', runId }]);
    expect(await lead.tool('check_delegation', { runId })).toMatchObject({ state: 'ended', outcome: 'cancelled' });
    expect((await lead.see('Shop')).stopRequestedAt).toBeUndefined();
  });
});

test('acknowledging clears only the acts that the Lead was shown', async () => {
  const { lead, pilot } = await pair({ mergeAuthority: 'none' });
  await pilot.report(act('push.trunk'), act('push'), act('commit'));
  const { position: upTo } = await lead.status();
  await pilot.report(act('deploy', null));
  const acknowledge = async () => (await lead.tool('acknowledge_acts', { instanceId: 'Shop', upTo })).acknowledged;
  expect([await acknowledge(), await acknowledge()]).toEqual([2, 0]);
  expect(await lead.see('Shop')).toMatchObject({
    irreversibleActs: 1,
    lastAct: { kind: 'deploy', ok: null },
    actsCount: 4,
  });
  expect((await lead.see('Shop')).violations).toBeUndefined();
  expect((await lead.attempt('acknowledge_acts', { instanceId: 'Shop', upTo: upTo + 1e6 })).success).toBe(false);
});

test('a closed agent leaves the total, stays readable, and comes back with its next run', async () => {
  const { muster, lead, pilot } = await pair();
  const close = (instanceId: string) => lead.attempt('orchestration_close_agent', { instanceId });
  const helper = await muster.register('Helper', { supervisorId: pilot.instanceId });
  await pilot.report(start('r1'), say('Done.'));
  expect((await close('Shop')).error).toBe('run_open');
  await pilot.report(end());
  expect((await close('Shop')).error).toBe('has_subordinates');
  await close('Helper');
  await lead.tool('delegate_goal', goal);
  expect((await close('Shop')).closed).toEqual([pilot.instanceId]);
  expect(await pilot.inbox()).toMatchObject([{ kind: 'stop' }]);

  expect((await lead.status({ scope: 'all' })).total).toBe(0);
  expect((await lead.tool('orchestration_read_agent', { instanceId: 'shop' })).output.latestAssistantText).toBe(
    'Done.',
  );
  expect(await lead.tool('subordinate_history', { query: 'Done.' })).toMatchObject({ entries: [{ name: 'Shop' }] });
  expect((await lead.attempt('delegate_goal', goal)).error).toBe('agent_closed');

  await helper.report(start('r1'));
  expect((await lead.status({ scope: 'all' })).roster.working).toEqual(['Helper']);
  expect((await lead.status()).coverage.note).toMatch(/^You have no direct reports\..* adds 1\.$/);
  await pilot.report(start('r2'));
  expect((await lead.status()).roster.working).toEqual(['Shop']);
});

test('closing an agent tells of the acts that leave the counts with it', async () => {
  const { lead, pilot } = await pair();
  await pilot.report(act('push.force'));
  expect(codes(await lead.tool('orchestration_close_agent', { instanceId: 'Shop' }))).toEqual(['unacknowledged_acts']);
});

test("a closed agent's id never reaches an open agent of that name, and its output says that it is closed", async () => {
  const { lead, hire } = await team();
  await hire('Billing', { instanceId: 'billing' });
  const { instanceId: heir } = await hire('Billing');
  const close = () => lead.tool('orchestration_close_agent', { instanceId: 'billing' });
  expect([(await close()).closed, (await close()).closed]).toEqual([['billing'], []]);
  expect(await lead.attempt('delegate_goal', { ...goal, instanceId: 'billing' })).toMatchObject({
    error: 'agent_closed',
    candidates: [`Billing [${heir}]`],
  });
  const { roster, outputs } = await lead.tool('orchestration_read_run_outputs', {
    instanceIds: ['billing', 'Billing'],
  });
  expect(roster.unknown).toEqual(['Billing [billing]', `Billing [${heir}]`]);
  expect([outputs[0].closed, outputs[1].closed]).toEqual([true, undefined]);
});

test("report_work starts and finishes the caller's own item", async () => {
  const { lead, pilot } = await pair();
  await pilot.tool('report_work', { key: '#5', title: 'Header' });
  expect((await lead.see('Shop')).workItem).toMatchObject({ key: '#5', source: 'declared' });
  await pilot.tool('report_work', { key: '#5', outcome: 'done' });
  expect((await lead.see('Shop')).lastWorkItem).toMatchObject({ key: '#5', title: 'Header', outcome: 'done' });
});
