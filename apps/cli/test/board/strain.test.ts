import pg from 'pg';
import { afterAll, beforeAll, expect } from 'vitest';
import { event, serveMuster, type TestMuster } from '../support/index.ts';
import { eventually, names, openBoard, test } from './browser.ts';
import { seedCrowd } from './fleet.ts';

let muster: TestMuster;
beforeAll(async () => {
  muster = await serveMuster();
});
afterAll(() => muster.stop());

const connection = (page) => page.locator('.connection').innerText();

test('it says when the worker is behind, and when it has caught up', async () => {
  const agent = await muster.register('Early');
  const page = await openBoard(muster);
  // Holding the checkpoint keeps the worker from projecting.
  const blocker = new pg.Client(muster.databaseUrl);
  await blocker.connect();
  try {
    await blocker.query('begin; select from generations for update');
    await agent.report(event('run.started', { runId: 'r', objective: 'Unseen so far' }));
    await page.getByText('The worker is 1 event behind').waitFor();
    expect(await connection(page)).toBe('Stale');
  } finally {
    await blocker.end();
  }
  await page.getByText('Unseen so far').waitFor();
  expect(await connection(page)).toBe('Live');
});

test('it says when it is disconnected, keeps what it knew, and recovers', async () => {
  const page = await openBoard(muster);
  await page.context().setOffline(true);
  await page.getByRole('alert').getByText('This is how things stood at').waitFor();
  expect(await connection(page)).toBe('Disconnected');
  expect(await names(page)).toEqual(['Early']);
  await page.context().setOffline(false);
  await eventually(() => connection(page)).toBe('Live');
});

test('of 1,000 agents it counts all, reaches each, and draws only those in view', async () => {
  await seedCrowd(muster, 999);
  const page = await openBoard(muster);
  await page.getByRole('button', { name: 'Working 1,000' }).waitFor();
  expect((await names(page)).length).toBeLessThan(40);
  await eventually(async () => {
    await page.keyboard.press('End');
    return page.locator('[aria-posinset="1000"]').count();
  }).toBe(1);
  expect((await names(page)).length).toBeLessThan(40);
  await page.getByLabel('Search agents').fill('#1777');
  await eventually(() => names(page)).toEqual(['worker 777']);
});
