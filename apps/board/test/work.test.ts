import { beforeAll, expect } from 'vitest';
import { end, event, musterForFile, start } from '../../../testing/index.ts';
import { card, eventually, expectAccessible, openBoard, test } from './browser.ts';
import { QUESTION, seedWork } from './team.ts';

const muster = musterForFile();
let agents: Awaited<ReturnType<typeof seedWork>>;
beforeAll(async () => {
  agents = await seedWork(muster);
});

const item = (page, key: string) => page.locator('.row').filter({ has: page.locator('.work-key', { hasText: key }) });
const keysIn = (page, stage: string) => card(page, stage).locator('.work-key').allInnerTexts();

test('items stand by how far they have come, and the owner adds, withdraws and hands over work', async () => {
  const page = await openBoard(muster, '?page=work');
  expect(await item(page, '#215').innerText()).toMatch(
    /Done\s+Pull request open\s+PR #220 checks failing\s+npm test passed\s+Fixer\s+\$1\.70/,
  );
  expect(await item(page, '#240').innerText()).toContain('Waits for #218 (running) to be done');
  await item(page, '#218').getByText(`Checkout asks: ${QUESTION}`).waitFor();

  await page.keyboard.press('a');
  await page.getByLabel('Objective').fill('Translate the <b>refund</b> page');
  await page.getByLabel('Repository').fill('shop');
  await page.getByLabel('Work item').fill('241');
  await page.getByLabel('After these items').fill('240, #241');
  await page.getByRole('button', { name: 'Add to the backlog' }).click();
  await page.getByText('in a circle').waitFor();
  await expectAccessible(page);
  await page.getByLabel('After these items').fill('240');
  await page.getByRole('button', { name: 'Add to the backlog' }).click();
  await eventually(() => keysIn(page, 'Backlog')).toEqual(['#240', '#241']);
  await page.getByRole('link', { name: '#241 Translate the <b>refund</b> page' }).click();
  await page.getByRole('button', { name: 'Withdraw' }).click();
  await eventually(() => keysIn(page, 'Backlog')).toEqual(['#240']);

  await page.getByLabel('Search items').fill('invoices');
  await eventually(() => page.locator('.work-key').allInnerTexts()).toEqual(['#87']);
  await page.getByRole('link', { name: '#87' }).click();
  await card(page, 'Reported').getByText('Billing: stalled, contact lost').waitFor();
  expect(await card(page, 'Where the work is').innerText()).toMatch(/render\/pdf\.go\s+Uncommitted/);
  await page.getByLabel('Hand over to').selectOption('docs');
  await expectAccessible(page, 'dark');
  await page.getByRole('button', { name: 'Hand over' }).click();
  await card(page, 'Goals that wait').getByText('Waits in the inbox of Docs').waitFor();
  expect(await agents.Docs.inbox()).toMatchObject([
    { workItem: { key: '#87' }, handover: { files: ['render/pdf.go'] } },
  ]);
});

test('an owner who comes back is told what happened, answers what came up, and finds the rules', async () => {
  const team = await muster.workspace();
  const agent = await team.register('Night', { instanceId: 'night' });
  const repo = { name: 'shop', path: '/src/shop' };
  await agent.report(start(), event('work.started', { key: '#1' }), event('usage.reported', { costUsd: 1 }), end());
  const page = await openBoard(team, '', { timezoneId: 'Asia/Katmandu' });
  const slot = () => page.evaluate(() => Object.keys(localStorage).find((key) => key.startsWith('muster.looked')));
  await eventually(slot).toBeDefined();
  expect(await card(page, 'Since you last looked').count()).toBe(0);

  await agent.report(
    start('r2'),
    event('work.started', { key: '#2' }),
    event('tree.observed', { repo, files: [], baseline: true }),
    event('act.recorded', { kind: 'push.trunk', summary: 'Pushed to main', ok: true }),
    event('usage.reported', { costUsd: 4 }),
    end(),
    start('r3'),
    event('tree.observed', {
      repo: { name: 'docs', path: '/src/docs' },
      aside: true,
      worked: true,
      files: [{ path: 'a.md', status: 'added', origin: 'own', runId: 'r3' }],
    }),
  );
  await team.http('PATCH', '/v1/instances/lead', { config: { team: { maxCostUsd: 5 } } });
  await team.lead.tool('set_direction', { instructions: 'Never touch the migrations.' });
  await team.lead.tool('ask_lead', { question: 'May we drop Node 18?' });
  await page.evaluate(
    (key) => localStorage.setItem(key, JSON.stringify({ seenAt: new Date(Date.now() - 8 * 3_600_000) })),
    await slot(),
  );
  const arrival = card(page, 'Since you last looked');
  await eventually(() => arrival.innerText()).toMatch(/8 h ago\s+Landed\s+1.*Irreversible acts\s+1\s+Spent\s+\$5\.00/s);
  expect(await arrival.getByRole('img').last().getAttribute('aria-label')).toContain('1 landed');
  await arrival.getByRole('link', { name: 'See what happened' }).click();
  await eventually(() => keysIn(page, 'Landed')).toEqual(['#2']);
  await expectAccessible(page);

  await card(page, 'Needs you now').getByRole('link', { name: 'lead' }).click();
  await page.getByLabel('Your answer').fill('Yes.');
  await page.getByRole('button', { name: 'Send answer' }).click();
  await card(page, 'Orders').getByText('To: May we drop Node 18?').waitFor();
  expect(await team.lead.tool('ask_lead')).toMatchObject({ answer: 'Yes.' });
  await card(page, 'Orders').getByText('Received').waitFor();

  await page.getByRole('link', { name: 'Rules' }).click();
  await eventually(() => card(page, 'In force').innerText()).toMatch(
    /Never touch the migrations\.\s+Directed by lead.*At most \$5\.00\s+Set by you, for the team of lead/s,
  );
  await expectAccessible(page, 'dark');
  await page.keyboard.press('f');
  await arrival.getByRole('button', { name: 'Dismiss' }).click();
  await arrival.waitFor({ state: 'detached' });
  await page.getByRole('link', { name: 'Night' }).click();
  await card(page, 'Other checkouts').getByText('/src/docs').waitFor();
  await card(page, 'Rules').getByText('At most $5.00').waitFor();
});
