import { expect, test } from 'vitest';
import { act, end, event, musterForTest, start, teamsForFile } from '../../../../testing/index.ts';

const { pair } = teamsForFile();
const shop = { instanceId: 'Shop' };
const codes = ({ warnings = [] }: { warnings?: { code: string }[] }) => warnings.map(({ code }) => code);
const refusalOf = async (attempt) => (await attempt).error;

test('only a stalled agent is closed by force, and what it leaves stays in sight', async () => {
  const { lead, pilot } = await pair();
  const files = [{ path: 'a.ts', status: 'modified' }];
  await pilot.report(
    start(),
    act('push.force'),
    event('tree.observed', { repo: { name: 'shop' }, files, unpushed: 1 }),
  );
  const force = { ...shop, force: true };
  expect(await refusalOf(lead.attempt('orchestration_close_agent', force))).toBe('run_open');

  await pilot.report(event('agent.disconnected'));
  expect(await refusalOf(lead.attempt('orchestration_close_agent', shop))).toBe('run_open');
  expect(codes(await lead.tool('orchestration_close_agent', force))).toEqual([
    'unacknowledged_acts',
    'uncommitted_work',
    'unpushed_work',
  ]);
  expect(await lead.tool('check_delegation', { runId: 'r1' })).toMatchObject({ outcome: 'abandoned', closed: true });
  expect((await lead.tool('list_subordinates', { closed: true })).roster.offline).toEqual(['Shop']);

  const status = await lead.tool('subordinate_status');
  expect([status.total, codes(status)]).toEqual([0, ['closed_with_acts']]);
  await lead.tool('acknowledge_acts', { ...shop, upTo: status.position });
  expect(codes(await lead.tool('subordinate_status'))).toEqual([]);

  await pilot.report(event('run.progressed', { runId: 'r1' }));
  expect((await lead.tool('subordinate_status')).counts.working).toBe(1);
});

test('closing warns of every checkout, and force also ends a run whose backlog never arrived', async () => {
  const { lead, pilot } = await pair();
  const files = [{ path: 'a.ts', status: 'modified', origin: 'own', runId: 'r1' }];
  await pilot.report(
    start(),
    event('tree.observed', { repo: { name: 'api' }, files, unpushed: 1, worked: true }),
    event('tree.observed', { repo: { name: 'shop' }, error: 'git was slow' }),
    event('agent.disconnected'),
    event('events.waiting', { count: 9 }),
  );
  expect((await lead.tool('subordinate_status')).subordinates[0].reason).toBe('catching_up');
  const closed = await lead.tool('orchestration_close_agent', { ...shop, force: true });
  expect(codes(closed)).toEqual(['uncommitted_work', 'unpushed_work', 'tree_unknown']);
});

test('each kind of order can be withdrawn until it is accepted', async () => {
  const { lead, pilot } = await pair();
  const entry = async () => (await lead.tool('subordinate_status', shop)).subordinates[0];
  await pilot.report(start());
  const { runId } = await lead.tool('delegate_goal', { ...shop, objective: 'Fix the tax', workItem: { key: '#5' } });
  await lead.tool('orchestration_send_prompt', { ...shop, prompt: 'In cents', runId });
  await lead.tool('orchestration_send_prompt', { ...shop, prompt: 'Hurry' });
  const stop = await lead.tool('stop_work', shop);
  const { orders } = await entry();
  expect(orders).toMatchObject([
    { kind: 'goal', runId, workItem: '#5', text: 'Fix the tax' },
    { kind: 'prompt', runId },
    { kind: 'prompt', runId: 'r1' },
  ]);

  const withdraw = ({ orderId }) => lead.attempt('stop_work', { ...shop, orderId });
  for (const order of [stop, orders[2], orders[0]]) expect(await refusalOf(withdraw(order))).toBeUndefined();
  const after = await entry();
  expect([after.orders, after.stopRequestedAt]).toEqual([undefined, undefined]);
  expect(await pilot.inbox()).toMatchObject([{ kind: 'stop', runId }]);
  expect(await refusalOf(withdraw(orders[2]))).toBe('order_not_waiting');
  for (const gone of [runId, 'nonesuch']) {
    const attempt = lead.attempt('orchestration_send_prompt', { ...shop, prompt: 'Well?', runId: gone });
    expect(await refusalOf(attempt)).toBe('run_not_found');
  }
});

test('a question can be dropped, and a wait for the team leaves out a conversation that leads it', async () => {
  const { muster, lead, pilot } = await pair();
  await pilot.report(start(), end('needs_human'), event('agent.connected', { actsAsLead: true }), start('r2'));
  expect(await lead.tool('stop_work', { ...shop, runId: 'r1' })).toMatchObject({ state: 'question_dropped' });
  expect(codes((await lead.tool('subordinate_status')).subordinates[0])).toEqual(['acts_as_lead']);
  const wait = async (args) => (await lead.tool('orchestration_wait_agents', { timeoutMs: 0, ...args })).done;
  expect([await wait({}), await wait({ instanceIds: ['Shop'] })]).toEqual([true, false]);
  expect(codes(await lead.tool('orchestration_wait_agents', { timeoutMs: 0 }))).toEqual(['not_waited_for']);
  await muster.register('Helper', { supervisorId: pilot.instanceId });
  expect(await wait({})).toBe(false);
});

test('a closed agent is counted and warned of under whoever is above it now', async () => {
  const { lead, register, http } = await musterForTest();
  await register('Middle', { instanceId: 'middle' });
  await register('Other', { instanceId: 'other', supervisorId: null });
  const pilot = await register('Shop', { ...shop, supervisorId: 'middle' });
  await pilot.report(act('push.force'));
  const told = async () => {
    const [direct, all] = [await lead.status(), await lead.status({ scope: 'all' })];
    return [direct.closed, all.closed, codes(all)];
  };
  expect(await told()).toEqual([undefined, undefined, []]);
  await lead.tool('orchestration_close_agent', { ...shop, force: true });
  expect(await told()).toEqual([undefined, 1, ['closed_with_acts']]);
  await http('PATCH', '/v1/instances/middle', { supervisorId: 'other' });
  expect(await told()).toEqual([undefined, undefined, []]);
});
