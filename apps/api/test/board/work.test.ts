import { expect, test } from 'vitest';
import { act, end, event, musterForFile, start } from '../../../../testing/index.ts';

const muster = musterForFile();

async function board() {
  const team = await muster.workspace();
  const view = async (name: string, query = {}) =>
    (await team.http('GET', `/v1/board/${name}?${new URLSearchParams(query)}`)).body;
  return {
    ...team,
    view,
    order: async (order: object) => (await team.http('POST', '/v1/board/orders', order)).body,
    stages: async (query?: object) =>
      Object.fromEntries(Object.entries((await view('work', query)).stages).map(([stage, { ids }]) => [stage, ids])),
  };
}

const tree = (files: string[], rest = {}) =>
  event('tree.observed', {
    repo: { name: 'shop', githubRepo: 'acme/shop' },
    files: files.map((path) => ({ path, status: 'modified', hash: path })),
    ...rest,
  });
const begin = (runId: string, key: string) => [
  start(runId),
  tree([], { baseline: true }),
  event('work.started', { key }),
];
const done = (key: string) => [event('work.finished', { key, outcome: 'done' }), end()];

test('an item stands where it was seen to get, whatever was reported, and is found exactly', async () => {
  const { register, stages, view } = await board();
  const agent = await register('Ann');
  const { position } = await agent.report(begin('r1', '#21'), done('#21'));
  await agent.report(begin('r2', '#210'), tree(['a.ts']), done('#210'));
  expect(await stages()).toEqual({ none: ['#21@acme/shop'], unpushed: ['#210@acme/shop'] });
  for (const q of ['21', '#21', 'Shop#21', 'https://github.com/acme/shop/issues/21', 'CART #21'])
    expect(await stages({ q }), q).toEqual({ none: ['#21@acme/shop'] });
  for (const q of ['docs#21', 'basket']) expect(await stages({ q }), q).toEqual({});
  expect(await stages({ asOf: position })).toEqual({ none: ['#21@acme/shop'] });
  expect((await view('item', { key: '#210', repo: 'shop' })).row).toMatchObject({
    title: 'Fix the cart',
    state: 'done',
    delivery: 'uncommitted',
  });
  expect(await view('item', { key: '#2' })).toMatchObject({ code: 'item_not_found' });
});

test("the owner's goal reaches a Pilot once, and withdrawing it never stops the run that it became", async () => {
  const { register, order, view, stages } = await board();
  const goal = { action: 'queue', key: 'k', repo: 'shop', item: '7', text: 'Add the page' };
  const { runId } = await order(goal);
  expect(await order(goal)).toMatchObject({ runId });
  expect((await view('item', { key: '#7', repo: 'shop' })).row.goals).toMatchObject([
    { runId, reason: 'no_pilot', objective: 'Add the page' },
  ]);

  const pilot = await register('Pilot');
  await pilot.report(event('agent.connected', { orders: 'loop', repo: 'acme/shop' }));
  await expect.poll(() => pilot.inbox()).toMatchObject([{ runId }]);
  await pilot.report(begin(runId, '#7'));
  expect(await order({ action: 'unqueue', runId })).toMatchObject({ code: 'order_not_waiting' });
  expect(await pilot.inbox()).toEqual([]);
  expect(await stages()).toEqual({ running: ['#7@acme/shop'] });
  expect((await view('item', { key: '#7', repo: 'shop' })).row.id).toBe('#7@acme/shop');
});

test('a handover takes only the work that the page named', async () => {
  const { register, order, view, stages } = await board();
  const ann = await register('Ann');
  const { instanceId } = ann;
  await ann.report(begin('r1', '#1'));
  expect((await view('item', { key: '#1' })).holder).toBeUndefined();
  await ann.report(end('failed', { stopReason: 'Out of memory' }));
  expect(await view('item', { key: '#1' })).toMatchObject({
    holder: { movable: { runId: 'r1', unfinished: '#1' } },
    story: { runs: [{ outcome: 'failed', reason: 'Out of memory' }] },
  });
  await ann.report(begin('r2', '#2'), end('failed'));
  expect(await order({ action: 'handOver', instanceId, runId: 'r1' })).toMatchObject({ code: 'agent_busy' });
  expect(await order({ action: 'handOver', instanceId, runId: 'r2', to: 'nobody' })).toMatchObject({
    code: 'agent_not_found',
  });
  await order({ action: 'handOver', instanceId, runId: 'r2' });
  expect(await stages()).toMatchObject({ queued: ['#2@acme/shop'] });
});

test('a question that other work pushed aside can be answered, in the conversation that asked', async () => {
  const { register, order, view } = await board();
  const ann = await register('Ann');
  const { instanceId } = ann;
  await ann.report(start('r1'), end('needs_human', { summary: 'Which database?' }), start('r2'));
  expect((await view('agent', { instanceId })).earlierQuestions).toEqual([{ runId: 'r1', text: 'Which database?' }]);
  await order({ action: 'prompt', instanceId, runId: 'r1', key: 'k', text: 'Postgres.' });
  expect((await view('agent', { instanceId })).earlierQuestions).toEqual([]);
});

test("the digest counts what came after a moment, and charts it by the browser's days", async () => {
  const { register, view } = await board();
  const ann = await register('Ann');
  const [now, hour] = [Date.now(), 3_600_000];
  const earlier = { at: new Date(now - 5 * hour).toISOString() };
  const { position } = await ann.report(
    event('run.started', { runId: 'r0', objective: 'Earlier' }, earlier),
    event('usage.reported', { costUsd: 2 }, earlier),
    event('run.ended', { outcome: 'completed' }, earlier),
  );
  await ann.report(begin('r1', '#1'), act('push.trunk'), event('usage.reported', { costUsd: 3 }), done('#1'));
  await ann.report(begin('r2', '#2'), end('failed'), begin('r3', '#3'), end());
  const days = [now - 9 * hour, now - 6 * hour, now - hour];
  expect(await view('digest', { since: position, days })).toMatchObject({
    costUsd: 3,
    landed: { total: 1, rows: [{ key: '#1' }] },
    failed: { total: 1, rows: [{ key: '#2', state: 'unfinished', runFailed: true }] },
    acts: { total: 1, rows: [{ name: 'Ann', kind: 'push.trunk', acknowledged: false }] },
    days: [{ landed: 0 }, { landed: 0, costUsd: 2 }, { landed: 1, costUsd: 3 }],
  });
});
