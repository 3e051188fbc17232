import { expect, test } from 'vitest';
import { event, teamsForFile } from '../../../testing/index.ts';

const { pair } = teamsForFile();

test("the status gives the newest run's mentions, but for the item in hand", async () => {
  const { lead, pilot } = await pair();
  await pilot.report(event('run.started', { runId: 'r1', objective: 'As for #17 and #42', mentions: ['#17', '#42'] }));
  expect(await lead.see('Shop')).toMatchObject({ workItem: null, mentions: ['#17', '#42'] });
  await pilot.report(event('work.started', { key: '#42' }));
  expect(await lead.see('Shop')).toMatchObject({ workItem: { key: '#42' }, mentions: ['#17'] });
});

test('two files whose paths differ only in a secret are two files', async () => {
  const { lead, pilot } = await pair();
  const files = ['token=a1', 'token=a2'].map((path) => ({ path, status: 'added' }));
  await pilot.report(event('tree.observed', { repo: { name: 'shop' }, files }));
  const { repo } = await lead.see('Shop');
  expect(repo.dirtyFiles).toBe(2);
  expect(JSON.stringify(repo)).not.toMatch(/token=a/);
});
