import { expect, test } from 'vitest';
import { act, ask, end, event, musterForFile, say, start } from '../../../../testing/index.ts';

const muster = musterForFile();

async function board() {
  const team = await muster.workspace();
  const view = async (name: string, query = {}) =>
    (await team.http('GET', `/v1/board/${name}?${new URLSearchParams(query)}`)).body;
  const rows = async (query?: object) =>
    Object.values((await view('fleet', query)).agents).filter((row) => row.supervisorId);
  return {
    ...team,
    view,
    rows,
    page: ({ instanceId }) => view('agent', { instanceId }),
    order: ({ instanceId }, order: object) => team.http('POST', '/v1/board/orders', { instanceId, ...order }),
    async find(q: string) {
      const { open, closed } = await view('found', { q });
      return [...(await rows()).filter(({ seq }) => open.includes(seq)), ...Object.values(closed)].map(
        ({ name }) => name,
      );
    },
  };
}

const times = (count: number, make: () => object) => Array.from({ length: count }, make);
const tree = (githubRepo: string, paths: string[] = [], rest = {}) =>
  event('tree.observed', {
    repo: { name: 'shop', githubRepo },
    files: paths.map((path) => ({ path, status: 'modified', hash: path })),
    ...rest,
  });

test('a row says why a person is needed, and tells namesakes apart', async () => {
  const { register, rows } = await board();
  const config = { mergeAuthority: 'none' };
  const [one, other] = [
    await register('Twin', { instanceId: 'a' }),
    await register('Twin', { instanceId: 'b', config }),
  ];
  await one.report(start(), end('needs_human', { summary: 'Which database?' }));
  await other.report(start(), act('pr.open'));
  expect(await rows()).toMatchObject([
    { name: 'Twin [a]', question: 'Which database?' },
    { name: 'Twin [b]', violationKinds: ['pr.open'] },
  ]);
});

test('in the past, silence leaves contact unknown, and a disconnection does not', async () => {
  const { register, rows } = await board();
  const [quiet, gone] = [await register('Quiet', { config: { offlineAfterSeconds: 1 } }), await register('Gone')];
  await quiet.report(tree('acme/shop', ['left.ts']));
  await gone.report(event('agent.disconnected'));
  const past = () => rows({ asOf: new Date().toISOString() });
  await expect.poll(past, { timeout: 5000 }).toMatchObject([{ reason: 'contact_unknown' }, { activity: 'offline' }]);
  expect((await past())[0].warnings).toBeUndefined();
});

test('a search matches an item exactly, and reads whole texts, queued goals and closed agents', async () => {
  const { register, lead, find } = await board();
  async function hire(name: string, repo: string, key: string, objective = 'Work') {
    const agent = await register(name);
    await agent.report(start('r', { objective }), tree(repo), event('work.started', { key }));
    return agent;
  }
  await hire('Exact', 'acme/shop', '#21', `${'Preamble. '.repeat(150)}Then the Café menu`);
  const { instanceId } = await hire('Longer', 'acme/shop', '#210');
  await hire('Elsewhere', 'acme/docs', '#21');
  await hire('Tracked', 'acme/shop', 'ENG-70');
  const closed = await hire('Closed', 'acme/shop', 'ENG-7');
  await closed.report(
    Array.from({ length: 12 }, (_, index) => event('work.started', { key: `#9${index}` })),
    end(),
  );
  await lead.tool('orchestration_close_agent', { instanceId: closed.instanceId });
  await lead.tool('delegate_goal', { instanceId, objective: 'Tidy the invoices', workItem: { key: '#300' } });

  for (const [q, found] of Object.entries({
    '#21': ['Exact', 'Elsewhere'],
    'ACME/shop#21': ['Exact'],
    'docs#21': ['Elsewhere'],
    'https://github.com/acme/shop/issues/21#issuecomment-5': ['Exact'],
    'cafe MENU': ['Exact'],
    '#300 invoices': ['Longer'],
    'eng-7': ['Closed'],
    '#2': [],
    objective: [],
    '': ['Closed'],
  }))
    expect(await find(q), q).toEqual(found);
});

test('the timeline follows the fold', async () => {
  const { register, page } = await board();
  const agent = await register('Tangled');
  const base = Date.now() - 3_600_000;
  const steps: [string, object][] = [
    ['run.started', { runId: 'a', objective: 'First' }],
    ['work.started', { key: '#1' }],
    ['run.progressed', { note: 'one' }],
    ['run.paused', { reason: 'permission' }],
    ['act.recorded', { kind: 'commit', summary: 'Does not end the pause', ok: true }],
    ['run.progressed', { note: 'two' }],
    ['run.progressed', { runId: 'b' }],
    ['run.ended', { runId: 'a', outcome: 'completed' }],
    ['run.started', { runId: 'b', objective: 'Started late' }],
  ];
  await agent.report(
    steps.map(([type, data], minute) => event(type, data, { at: new Date(base + minute * 60_000).toISOString() })),
  );
  const { runs, items, pauses, acts } = (await page(agent)).timeline;
  const minute = (time?: number) => time && (time - base) / 60_000;
  const drawn = (spans) =>
    Object.values(spans).map(({ label, state, from, to }) => [label, state, minute(from), minute(to)]);
  expect(drawn(runs)).toEqual([
    ['First', 'superseded', 0, 6],
    ['Started late', 'open', 6, undefined],
  ]);
  expect(drawn(items)).toEqual([['#1', 'unfinished', 1, 6]]);
  expect(drawn(pauses)).toEqual([['', 'permission', 3, 5]]);
  expect(Object.values(acts).map(({ at }) => minute(at))).toEqual([4]);
});

test('what still matters stays on the page, however many events have come since', async () => {
  const { register, page, order } = await board();
  const agent = await register('Prolific', { config: { mergeAuthority: 'none' } });
  await agent.report(start('old'), end(), start(), event('work.started', { key: '#5' }), act('pr.open'));
  await order(agent, { action: 'goal', key: 'k', text: 'Later' });
  await agent.report(times(1000, () => event('run.progressed', { note: 'step' })));
  await agent.report(act('push.trunk'));
  const { timeline, pendingActs, orders } = await page(agent);
  expect(timeline.cut.events).toBe(1000);
  expect(Object.values(timeline.runs)).toMatchObject([{ label: 'Fix the cart', state: 'open' }]);
  expect(Object.values(timeline.items)).toMatchObject([{ label: '#5' }]);
  expect(pendingActs).toMatchObject([
    { kind: 'pr.open', violation: true },
    { kind: 'push.trunk', violation: true },
  ]);
  expect(Object.values(orders)).toMatchObject([{ text: 'Later', state: 'sent' }]);
});

test('of 206 acts, acknowledging the 200 on show leaves the other six', async () => {
  const { register, page, order } = await board();
  const agent = await register('Deployer');
  await agent.report(times(206, () => act('deploy')));
  const { pendingActs, pendingOmitted } = await page(agent);
  expect([pendingActs.length, pendingOmitted]).toEqual([200, 6]);
  await order(agent, { action: 'acknowledge', upTo: pendingActs.at(-1).position });
  expect((await page(agent)).pendingActs).toHaveLength(6);
});

test('each order is sent, received, withdrawn or dropped, and an answer to a past question is refused', async () => {
  const { register, lead, page, order } = await board();
  const agent = await register('Shop');
  const { instanceId } = agent;
  const fates = async () => Object.values((await page(agent)).orders).map(({ state }) => state);
  await agent.report(start(), ask('First?'));
  const { askedAt } = (await page(agent)).question;
  const { orderId } = (await order(agent, { action: 'prompt', key: 'a', text: 'Yes', askedAt })).body;
  const goal = await lead.tool('delegate_goal', { instanceId, objective: 'Withdrawn' });
  await order(agent, { action: 'prompt', key: 'b', text: 'Dropped' });
  await order(agent, { action: 'stop', runId: 'r1' });
  expect(await fates()).toEqual(['sent', 'sent', 'sent', 'sent']);

  await agent.report(event('order.accepted', { orderId }), event('run.resumed'), ask('Second?'));
  expect((await order(agent, { action: 'prompt', key: 'c', text: 'No', askedAt })).body.code).toBe('question_closed');
  await lead.tool('stop_work', { instanceId, runId: goal.runId });
  await agent.report(end());
  await lead.tool('orchestration_close_agent', { instanceId });
  expect(await fates()).toEqual(['received', 'withdrawn', 'dropped', 'dropped']);
  expect(Object.values((await page(agent)).orders).map(({ by, answers }) => [by, answers?.text])).toEqual([
    [undefined, 'First?'],
    ['lead', undefined],
    [undefined, 'First?'],
    [undefined, undefined],
  ]);
  expect((await order(agent, { action: 'goal', key: 'd', text: 'Too late' })).body.code).toBe('agent_closed');
});

test('the latest answer names its run, and each file the item that was in hand', async () => {
  const { register, page } = await board();
  const agent = await register('Shop');
  const take = (key: string) => event('work.started', { key });
  await agent.report(start('a', { objective: 'Long ago' }), say('Done.'), end());
  await agent.report(start('b'), tree('acme/shop', [], { baseline: true }));
  await agent.report(take('#218'), tree('acme/shop', ['b.ts']), take('#219'), tree('acme/shop', ['b.ts', 'c.ts']));
  const { answer, files } = await page(agent);
  expect(answer).toMatchObject({ text: 'Done.', runId: 'a', objective: 'Long ago', outdated: true });
  expect(files.map(({ path, workItem }) => `${path} ${workItem}`)).toEqual(['b.ts #218', 'c.ts #219']);
});

test('the history is in sentences, is searched by words, run and type, and pages with no gap', async () => {
  const { register, view } = await board();
  const agent = await register('Shop');
  const { instanceId } = agent;
  await agent.report(
    start('run-7'),
    say(`${'x '.repeat(3000)}Café`),
    times(60, () => event('run.resumed')),
    end('failed'),
  );
  const told = async (query: string) =>
    Object.values((await view('history', { instanceId, query })).entries).map(({ summary }) => summary);
  expect(await told('cafe')).toEqual(['Said']);
  expect(await told('run-7')).toEqual(['Started run run-7']);
  expect(await told('run.ended')).toEqual(['Ended the run as failed']);

  const positions = [];
  for (let before = 1e9; before; ) {
    const page = await view('history', { instanceId, before });
    positions.unshift(...Object.keys(page.entries).map(Number));
    before = page.nextBefore;
  }
  expect(positions).toEqual(Array.from({ length: 64 }, (_, index) => positions[0] + index));
});
