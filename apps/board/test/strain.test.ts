import { expect } from 'vitest';
import { ask, event, musterForFile, start } from '../../../testing/index.ts';
import { eventually, names, openBoard, test } from './browser.ts';
import { seedCrowd } from './team.ts';

const muster = musterForFile();

const connection = (page) => page.locator('.connection').innerText();

test('it says when the worker is behind, and when it has caught up', async () => {
  const agent = await muster.register('Early');
  const page = await openBoard(muster);
  await muster.stopWorkers();
  await agent.report(event('run.started', { runId: 'r', objective: 'Unseen so far' }));
  await page.getByText('The worker is 1 event behind').waitFor();
  expect(await connection(page)).toBe('Stale');
  await muster.addWorker();
  await page.getByText('Unseen so far').waitFor();
  expect(await connection(page)).toBe('Live');
});

test('of 200 agents it counts all, draws only those in view, and keeps the reader in place', async () => {
  await seedCrowd(muster, 199);
  const page = await openBoard(muster);
  await page.getByRole('button', { name: 'Working 200' }).waitFor();
  expect((await names(page)).length).toBeLessThan(40);
  await eventually(async () => {
    await page.keyboard.press('End');
    return page.locator('[aria-posinset="200"]').count();
  }).toBe(1);
  expect((await names(page)).length).toBeLessThan(40);

  await page.evaluate(() => scrollTo(0, 6000));
  const remembered = () => page.evaluate(() => `[data-seq="${history.state?.spot}"] .agent-link`);
  await eventually(() => page.locator('[aria-posinset="200"]').count()).toBe(0);
  await eventually(async () => page.locator(await remembered()).count()).toBe(1);
  const top = page.locator(await remembered());
  await page.reload();
  await top.waitFor();
  await eventually(async () => (await top.boundingBox()).y).toBeLessThan(200);
  await page.keyboard.press('ArrowDown');
  expect(await page.evaluate(() => scrollY)).toBeGreaterThan(4000);

  await page.getByLabel('Search agents').fill('#1177');
  await eventually(() => names(page)).toEqual(['worker 177']);
});

test('rows hold still under the pointer, and move once it has left', async () => {
  const team = await muster.workspace();
  const [first, second] = [await team.register('First'), await team.register('Second')];
  for (const agent of [first, second]) await agent.report(start());
  const page = await openBoard(team);
  await page.clock.install();
  await page.clock.pauseAt(Date.now() + 1000);
  await page.getByRole('link', { name: 'First' }).hover();
  await second.report(ask('Now?'));
  await page.getByText('Now?').waitFor();
  expect(await names(page)).toEqual(['First', 'Second']);
  await page.mouse.move(0, 0);
  await eventually(() => names(page)).toEqual(['Second', 'First']);
});
