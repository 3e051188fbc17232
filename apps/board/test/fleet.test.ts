import { beforeAll, expect } from 'vitest';
import { act, end, event, musterForFile, start } from '../../../testing/index.ts';
import { card, eventually, expectAccessible, names, openBoard, test } from './browser.ts';
import { QUESTION, seedFleet } from './team.ts';

const IN_ATTENTION_ORDER = ['Checkout', 'Billing', 'Infra', 'Search', 'Catalog', 'Mobile', 'Docs'];

const muster = musterForFile();
let agents: Awaited<ReturnType<typeof seedFleet>>;
beforeAll(async () => {
  agents = await seedFleet(muster);
});

const row = (page, name: string) => page.locator('.row').filter({ has: page.getByRole('link', { name, exact: true }) });

test('those that need a person come first, with item, files, acts, cost and warnings', async () => {
  const page = await openBoard(muster);
  await eventually(() => names(page)).toEqual(IN_ATTENTION_ORDER);
  const { subordinates } = await muster.lead.status({ scope: 'all' });
  expect(subordinates.map(({ name }) => name)).toEqual(IN_ATTENTION_ORDER);
  expect(await page.locator('h1').innerText()).toBe('3 agents need you');
  expect(await page.title()).toBe('(3) Muster');
  for (const words of ['Needs input', QUESTION, '2 leftover', '3 in progress', '1 unpushed', '$6.12']) {
    expect(await row(page, 'Checkout').innerText()).toContain(words);
  }
  expect(await page.getByRole('link', { name: '#218' }).getAttribute('href')).toBe(
    'https://github.com/acme/shop/issues/218',
  );
  expect(await row(page, 'Infra').innerText()).toMatch(/1 violation: push.trunk\s+push.trunk/);
  expect(await row(page, 'Search').innerText()).toContain('is dirty in another checkout too');
});

test('filters, search and the tree narrow it, survive a reload, and are undone by Back', async () => {
  const page = await openBoard(muster);
  await page.getByRole('button', { name: 'Working 3' }).click();
  await eventually(() => names(page)).toEqual(['Infra', 'Search', 'Catalog']);
  await page.getByRole('button', { name: 'Warnings 2' }).click();
  await page.getByLabel('Search agents').fill(' VARIÁNTS #226');
  await eventually(() => names(page)).toEqual(['Catalog']);
  await page.getByRole('button', { name: 'Tree' }).click();
  await page.reload();
  await eventually(() => names(page)).toEqual(['lead', 'Checkout', 'Catalog']);
  await page.getByLabel('Search agents').fill('nobody');
  await page.getByText('None of the 7 matches.').waitFor();
  for (let steps = 0; steps < 4; steps++) await page.goBack();
  await eventually(() => names(page)).toEqual(IN_ATTENTION_ORDER);
});

test('a fold outlasts a visit to an agent, and hides no match', async () => {
  const page = await openBoard(muster, '?view=tree');
  const folded = ['lead', 'Checkout', 'Billing', 'Infra', 'Mobile', 'Docs'];
  await page.getByRole('button', { name: 'Agents below Checkout' }).click();
  await page.getByRole('link', { name: 'Docs' }).click();
  await card(page, 'History').waitFor();
  await page.goBack();
  await eventually(() => names(page)).toEqual(folded);
  await page.getByLabel('Search agents').fill('#226');
  await eventually(() => names(page)).toEqual(['lead', 'Checkout', 'Catalog']);
});

test('the keyboard reaches an agent, and comes back to the same row', async () => {
  const page = await openBoard(muster);
  await eventually(() => names(page)).toEqual(IN_ATTENTION_ORDER);
  for (const key of ['j', 'j', 'j', 'k', 'Enter']) await page.keyboard.press(key);
  await page.getByRole('heading', { name: 'Billing' }).waitFor();
  await page.keyboard.press('Escape');
  await eventually(() => page.locator(':focus').innerText()).toBe('Billing');
  await page.keyboard.press('/');
  await page.keyboard.type('offline');
  await eventually(() => names(page)).toEqual(['Mobile']);
  for (const key of ['Escape', '?']) await page.keyboard.press(key);
  await card(page, 'Keyboard shortcuts').waitFor();
});

test("the tree and the Lead's page pass axe and fit the window, wide in light and narrow in dark", async () => {
  const page = await openBoard(muster, '?view=tree');
  await expectAccessible(page);
  await page.keyboard.press('l');
  await page.locator('pre').waitFor();
  await expectAccessible(page);
});

test('a chosen theme outlasts a reload', async () => {
  const page = await openBoard(muster, '', { colorScheme: 'light' });
  const background = () => page.evaluate(() => getComputedStyle(document.documentElement).backgroundColor);
  expect(await background()).toBe('rgb(246, 247, 249)');
  await page.getByRole('button', { name: 'Switch between light and dark' }).click();
  await page.reload();
  await eventually(background).toBe('rgb(12, 14, 19)');
});

test("the Lead's reply is shown exactly, and its shares add up to the budget", async () => {
  const page = await openBoard(muster, '?lead=lead');
  const timeless = (text: string) => text.replace(/"asOf":"[^"]+"|"quietMinutes":\d+/g, '');
  const shown = () => page.locator('pre').textContent();
  const shares = async () =>
    (await page.locator('.spending dd').allInnerTexts()).map((text) => Number(text.replace(',', '')));
  const { content, roster, flaggedAgents, legend } = await muster.lead.attempt('subordinate_status');
  expect(timeless(await shown())).toBe(timeless(content));
  const [counts, ...rest] = await shares();
  const bytes = Buffer.byteLength;
  expect(rest).toEqual([
    bytes(`,"roster":${JSON.stringify(roster)},"flaggedAgents":${JSON.stringify(flaggedAgents)}`),
    bytes(`,"legend":${JSON.stringify(legend)}`),
    bytes(content.slice(content.indexOf('\n') + 1)),
    20_000 - bytes(content),
  ]);
  expect(rest.reduce((sum, each) => sum + each, counts)).toBe(20_000);

  await page.getByLabel('Try another budget').fill('4000');
  const tight = await muster.lead.attempt('subordinate_status', { maxBytes: 4000 });
  await eventually(async () => timeless(await shown())).toBe(timeless(tight.content));
});

test('it follows new events, and the slider goes back to before them', async () => {
  const page = await openBoard(muster);
  const before = new Date().toISOString();
  await agents.Docs.report(
    event('run.started', { runId: 'd2', objective: 'Proofread' }),
    event('run.paused', { reason: 'question', question: 'Which spelling?' }),
  );
  await page.getByRole('heading', { name: '4 agents need you' }).waitFor();
  expect((await names(page))[0]).toBe('Docs');

  await page.getByLabel('Time', { exact: true }).fill('0');
  await page.getByRole('heading', { name: 'No agent had reported yet' }).waitFor();
  await page.keyboard.press('n');
  await page.getByText('Which spelling?').waitFor();

  await page.goto(`${muster.url}/board/?at=${before}`);
  await page.getByText('The past.').waitFor();
  await eventually(() => names(page)).toEqual(IN_ATTENTION_ORDER);
  await page.getByRole('link', { name: 'Docs' }).click();
  await card(page, 'History').getByText('Opened a pull request.').waitFor();
  expect(await page.locator('main').innerText()).not.toMatch(/Proofread|Which spelling|Send message/);

  // On a slow link, the past must not stand in for the present.
  let arrive = () => {};
  const slow = new Promise<void>((resolve) => (arrive = resolve));
  await page.route('**/live?*', (route) => slow.then(() => route.continue()).catch(() => {}));
  await page.getByRole('button', { name: 'Back to now' }).click();
  await page.getByText('Loading…').waitFor();
  expect(await page.locator('main').innerText()).not.toMatch(/Opened a pull request|Send/);
  arrive();
  await page.getByRole('button', { name: 'Send answer' }).waitFor();

  await page.goto(`${muster.url}/board/?at=40`);
  await eventually(() => page.locator('footer strong').innerText()).toContain(
    new Date().toLocaleDateString('en-US', { month: 'short', day: 'numeric' }),
  );
});

test('a closed agent is listed, found and read, and its acts and cost still count', async () => {
  const team = await muster.workspace();
  const agent = await team.register('Reckless');
  await agent.report(start(), act('push.force'), event('usage.reported', { costUsd: 100 }), end());
  await team.lead.tool('orchestration_close_agent', { instanceId: agent.instanceId });
  const page = await openBoard(team);
  await page.getByRole('heading', { name: '1 agent needs you' }).waitFor();
  await page.getByText('$100.00 spent').waitFor();
  await page.getByRole('link', { name: 'Reckless' }).click();
  await page.getByRole('button', { name: 'Acknowledge 1 act' }).click();
  await page.getByText('irreversible, acknowledged').waitFor();
  expect(await page.locator('textarea').count()).toBe(0);
  await page.keyboard.press('f');
  await page.getByText('Every agent is closed.').waitFor();
  await page.getByRole('button', { name: 'Closed 1' }).click();
  await eventually(() => names(page)).toEqual(['Reckless']);
});
