import { afterAll, beforeAll, expect } from 'vitest';
import { event, serveMuster, type TestMuster } from '../support/index.ts';
import { card, eventually, openBoard, overflowsSideways, test } from './browser.ts';
import { seedFleet } from './fleet.ts';

let muster: TestMuster;
let agents: Awaited<ReturnType<typeof seedFleet>>;
beforeAll(async () => {
  muster = await serveMuster();
  agents = await seedFleet(muster);
});
afterAll(() => muster.stop());

const timelineOf = async (instanceId: string) =>
  (await muster.http('GET', `/v1/board/agent?instanceId=${instanceId}`)).body.timeline;

test('the timeline follows the fold', async () => {
  const agent = await muster.register('Tangled');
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
  const { runs, items, pauses, acts } = await timelineOf(agent.instanceId);
  const minute = (time?: number) => time && (time - base) / 60_000;
  const drawn = (spans) => spans.map(({ label, state, from, to }) => [label, state, minute(from), minute(to)]);
  expect(drawn(runs)).toEqual([
    ['First', 'superseded', 0, 6],
    ['Started late', 'open', 6, undefined],
  ]);
  expect(drawn(items)).toEqual([['#1', 'unfinished', 1, 6]]);
  expect(drawn(pauses)).toEqual([['', 'permission', 3, 5]]);
  expect(acts.map(({ at }) => minute(at))).toEqual([4]);
});

test('an unacknowledged force-push stays on the timeline behind 500 commits', async () => {
  const agent = await muster.register('Prolific');
  const act = (kind: string) => event('act.recorded', { kind, summary: kind, ok: true });
  await agent.report(
    act('push.force'),
    Array.from({ length: 500 }, () => act('commit')),
  );
  const { acts, omitted } = await timelineOf(agent.instanceId);
  expect([acts[0].kind, acts[0].pending, acts.length + omitted]).toEqual(['push.force', true, 501]);
});

test('the page shows the timeline, who left each file, the answer and the history, in local time', async () => {
  const page = await openBoard(muster, '?agent=checkout', { timezoneId: 'Asia/Kathmandu' });
  expect(await page.locator('[data-lane=Runs] .mark').allTextContents()).toEqual([
    'Stop coupons from stacking',
    'Round tax once an order',
    'Make partial refunds add up',
  ]);
  await page.getByRole('button', { name: 'Round tax once' }).focus();
  expect(await page.locator('.caption').innerText()).toMatch(/40 min · Out of iterations/);
  await page.keyboard.press('ArrowRight');
  expect(await page.locator('.caption').innerText()).toContain('#211 Tax rounds per line');

  const file = await page.locator('.file', { hasText: 'src/tax/rates.ts' }).innerText();
  expect(file).toMatch(/Left by run r2 on #211: Round tax once an order\s+leftover\s+changed 1 h 3\d min ago/);
  expect(await card(page, 'Latest answer').innerText()).toContain('14 new tests pass');

  const history = card(page, 'History');
  const time = history.locator('time').first();
  const local = new Date(await time.getAttribute('datetime')).toLocaleTimeString('en-US', {
    timeZone: 'Asia/Kathmandu',
  });
  expect(await time.innerText()).toContain(local.split(/\s/)[0]);
  await history.getByRole('button', { name: 'Show earlier' }).click();
  await history.getByText('agent.registered').waitFor();
  await page.getByLabel('Search the history').fill('MIGRATE');
  await eventually(() => history.locator('li').count()).toBe(1);
});

test('an answer, a goal and a stop reach the inbox, and a retry after a lost reply is one order', async () => {
  const page = await openBoard(muster, '?agent=checkout');
  await page.route('**/orchestration_send_prompt', (route) => route.fetch().then(() => route.abort()), { times: 1 });
  await page.keyboard.press('a');
  await page.keyboard.type('Only a full one.');
  await page.keyboard.press('Control+Enter');
  await page.getByText('The server is not answering.').waitFor();
  await page.getByRole('button', { name: 'Send answer' }).click();
  await page.getByText(/Queued for the agent.*not reading its inbox/).waitFor();

  await page.getByRole('button', { name: 'Delegate', exact: true }).click();
  await page.getByLabel('Objective').fill('Update the help centre');
  await page.getByLabel('Work item').fill('#240');
  await page.getByRole('button', { name: 'Delegate goal' }).click();
  await page.getByText('Queued as run').waitFor();

  await page.getByRole('button', { name: 'Stop', exact: true }).click();
  await page.getByRole('button', { name: 'Yes, stop it' }).click();
  await page.getByText('Stop requested. The run counts').waitFor();
  expect(await agents.Checkout.inbox()).toMatchObject([
    { kind: 'prompt', text: 'Only a full one.' },
    { kind: 'goal', objective: 'Update the help centre', workItem: { key: '#240' } },
    { kind: 'stop', runId: 'r3' },
  ]);
});

test('acknowledging clears the acts on show, and not one that came since', async () => {
  const page = await openBoard(muster, '?agent=infra');
  await page.route('**/acknowledge_acts', async (route) => {
    await agents.Infra.report(event('act.recorded', { kind: 'deploy', summary: 'Deployed staging', ok: null }));
    await route.continue();
  });
  await page.getByRole('button', { name: 'Acknowledge' }).click();
  await page.getByText('Acknowledged 1 act.').waitFor();
  await card(page, 'Acts').getByText('unconfirmed, irreversible').waitFor();
  expect(await muster.lead.see('infra')).toMatchObject({ irreversibleActs: 1, lastAct: { kind: 'deploy' } });
});

test('an agent with no Lead, a closed one and an unknown one each say so', async () => {
  const solo = await muster.register('Solo', { instanceId: 'solo', supervisorId: undefined });
  await solo.report(event('run.started', { runId: 'r', objective: 'On my own' }));
  await muster.lead.tool('orchestration_close_agent', { instanceId: 'docs' });
  const page = await openBoard(muster);
  await page.getByRole('link', { name: 'Solo' }).click();
  await page.getByText('This agent has no Lead').waitFor();
  await card(page, 'History').getByText('On my own').waitFor();
  expect(await card(page, 'Uncommitted files').innerText()).toContain('Tree unknown');
  expect(await page.locator('textarea').count()).toBe(0);

  await page.goto(`${muster.url}/board/?agent=docs`);
  await page.getByText('Closed', { exact: true }).waitFor();
  await page.goto(`${muster.url}/board/?agent=nobody`);
  await page.getByText('is no agent of this workspace').waitFor();
});

test("an agent's text stays text, and only web addresses become links", async () => {
  const markup = `<img src="x.png"><b id="made">${'long'.repeat(10)}</b>`;
  const agent = await muster.register(markup, { instanceId: 'a/b?c=%41&d#é +' });
  const repo = { name: markup, githubRepo: 'acme/shop' };
  await agent.report(
    event('run.started', { runId: 'r', objective: markup }),
    event('work.started', { key: '#9', title: markup, url: 'javascript:void 0' }),
    event('tree.observed', { repo, branch: markup, files: [{ path: markup, status: 'added' }] }),
    event('act.recorded', { kind: 'other', summary: markup, command: markup, ok: true }),
    event('message.recorded', { role: 'assistant', text: markup }),
    event('run.paused', { reason: 'question', question: markup }),
  );
  const page = await openBoard(muster, '?q=img', { viewport: { width: 360, height: 800 } });
  const expectOnlyText = async () => {
    expect(await page.locator('main').innerText()).toContain('<b id=');
    expect(await page.locator('main img, #made, a.work-key').count()).toBe(0);
    expect(await overflowsSideways(page)).toBe(false);
  };
  await page.locator('.agent-link').waitFor();
  await expectOnlyText();
  await page.locator('.agent-link').click();
  await card(page, 'History').getByText('run.paused').waitFor();
  await expectOnlyText();

  await agent.report(event('work.started', { key: '#10' }));
  expect(await page.getByRole('link', { name: '#10' }).getAttribute('href')).toBe(
    'https://github.com/acme/shop/issues/10',
  );
  await page.getByLabel('Your answer').fill('Yes');
  await page.getByRole('button', { name: 'Send answer' }).click();
  await eventually(() => agent.inbox()).toMatchObject([{ text: 'Yes' }]);
  await page.getByRole('link', { name: 'What the Lead sees' }).click();
  await page.locator('pre').waitFor();
  await expectOnlyText();
});
