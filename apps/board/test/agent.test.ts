import { beforeAll, expect } from 'vitest';
import { act, ask, end, event, musterForFile, say, start } from '../../../testing/index.ts';
import { card, eventually, expectAccessible, openBoard, overflowsSideways, test } from './browser.ts';
import { seedFleet } from './team.ts';

const muster = musterForFile();
let agents: Awaited<ReturnType<typeof seedFleet>>;
beforeAll(async () => {
  agents = await seedFleet(muster);
});

const orders = (page) => card(page, 'Orders').locator('li').allInnerTexts();
const accept = async (agent) =>
  agent.report((await agent.inbox()).map(({ orderId }) => event('order.accepted', { orderId })));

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
  expect(file).toMatch(/Left on #211 by “Round tax once an order” \(run r2\)\s+leftover\s+changed 1 h 3\d min ago/);
  expect(await card(page, 'Latest answer').innerText()).toMatch(/partial refunds add up.*run r3.*14 new tests pass/s);

  const history = card(page, 'History');
  const time = history.locator('time').first();
  const local = new Date(await time.getAttribute('datetime')).toLocaleTimeString('en-US', {
    timeZone: 'Asia/Kathmandu',
  });
  expect(await time.innerText()).toContain(local.split(/\s/)[0]);
  await history.getByRole('button', { name: 'Show earlier' }).click();
  await history.getByText('Joined the workspace').waitFor();
  await agents.Checkout.report(say(`${'Long. '.repeat(500)}The very end.`, 'tool'));
  await history.locator('li', { hasText: 'Long.' }).getByRole('button', { name: 'More' }).click();
  await history.getByText('The very end.').waitFor();
  await page.getByLabel('Search the history').fill('MIGRATE');
  await eventually(() => history.locator('li').count()).toBe(1);
});

test('an answer stays tied to its question, through a lost reply, a reload and the next question', async () => {
  const agent = await muster.register('Solo', { instanceId: 'solo', supervisorId: undefined });
  await agent.report(start(), ask('Cents or euros?'));
  const page = await openBoard(muster, '?agent=solo');
  await page.route('**/orders', (route) => route.fetch().then(() => route.abort()), { times: 1 });
  await page.keyboard.press('a');
  await page.keyboard.type('Cents.');
  await page.keyboard.press('Control+Enter');
  await card(page, 'It has been answered').waitFor();
  await page.reload();
  await page.getByRole('button', { name: 'Send message' }).click();
  await eventually(() => page.locator('textarea').inputValue()).toBe('');
  expect(await orders(page)).toEqual([expect.stringMatching(/^Sent\s+Answer.*Cents or euros\?\s+Cents\.$/s)]);
  expect(await card(page, 'Orders').innerText()).toContain('not reading its inbox');

  await accept(agent);
  await agent.report(event('run.resumed'), ask('Round up?'));
  await card(page, 'It needs you').getByText('Round up?').waitFor();
  expect(await orders(page)).toEqual([expect.stringMatching(/^Received\s+Answer.*Cents or euros/s)]);
  expect(await card(page, 'Orders').innerText()).not.toContain('not reading its inbox');
});

test('goals queue where they can be withdrawn, and Stop acts only on the run that it named', async () => {
  const agent = await muster.register('Busy', { instanceId: 'busy' });
  await agent.report(start('first'));
  const page = await openBoard(muster, '?agent=busy');
  await page.getByRole('button', { name: 'Delegate', exact: true }).click();
  await page.getByLabel('Objective').fill('Update the help centre');
  await page.getByLabel('Work item').fill('300');
  await page.getByRole('button', { name: 'Delegate goal' }).click();
  await card(page, 'Orders').getByText('Goal for #300').waitFor();

  await page.getByRole('button', { name: 'Stop', exact: true }).click();
  await page.getByText(/Stop “Fix the cart” \(run first\)\? .*1 queued goal/).waitFor();
  await expectAccessible(page, 'dark');
  await page.getByRole('button', { name: 'Withdraw' }).click();
  await page.getByText('Withdrawn').waitFor();

  await agent.report(end(), start('second'));
  await page.getByRole('button', { name: 'Stop', exact: true }).click();
  await page.getByRole('button', { name: 'Yes, stop it' }).click();
  await eventually(() => orders(page)).toContainEqual(expect.stringMatching(/^Sent\s+Stop.*run second/s));
  expect((await agent.inbox()).at(-1)).toMatchObject({ kind: 'stop', runId: 'second' });
});

test('a run that ended needing a person is answered, and what is typed outlasts the past and a send', async () => {
  const agent = await muster.register('Stuck', { instanceId: 'stuck' });
  await agent.report(start(), end('needs_human', { summary: 'Which database?' }));
  const page = await openBoard(muster, '?agent=stuck');
  await page.getByRole('button', { name: 'Delegate', exact: true }).click();
  await page.keyboard.press('a');
  await page.keyboard.type('Postgres.');
  await page.getByLabel('Time', { exact: true }).fill('999');
  await page.getByText('The past.').waitFor();
  await page.keyboard.press('n');
  await card(page, 'It needs you').getByText('Which database?').waitFor();
  await page.route('**/orders', async (route) => {
    await page.locator('textarea').fill('Postgres. And one more thing');
    await route.continue();
  });
  await page.getByRole('button', { name: 'Send answer' }).click();
  await eventually(() => page.locator('textarea').inputValue()).toBe('And one more thing');
  expect(await agent.inbox()).toMatchObject([{ kind: 'prompt', text: 'Postgres.' }]);
});

test('acknowledging clears the acts on show, and not one that came since', async () => {
  const page = await openBoard(muster, '?agent=infra');
  await page.route('**/orders', async (route) => {
    await agents.Infra.report(act('deploy', null));
    await route.continue();
  });
  await page.getByRole('button', { name: 'Acknowledge 1 act' }).click();
  await card(page, 'Acts').getByText('beyond its authority, acknowledged').waitFor();
  await card(page, 'Acts').getByText('unconfirmed, irreversible').waitFor();
  expect(await muster.lead.see('infra')).toMatchObject({ irreversibleActs: 1, lastAct: { kind: 'deploy' } });
});

test("an address that names no agent is refused in the owner's words, and not asked for again", async () => {
  const page = await openBoard(muster, '?agent=nobody');
  await page.getByText('This workspace has no such agent.').waitFor();
  const next = page.waitForRequest('**/live?*');
  await page.evaluate(() => document.dispatchEvent(new Event('visibilitychange')));
  expect((await next).url()).not.toContain('nobody');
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
  await card(page, 'History').getByText('Asked a question').waitFor();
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
