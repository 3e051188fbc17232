import { expect, onTestFinished, test } from 'vitest';
import {
  appendEvents,
  eventsByAgent,
  insertWorkspace,
  openDatabase,
  readEvents,
  readLogPage,
  startWithin,
  wholeEvents,
} from '../src/index.ts';
import { createTestDatabase } from './support/index.ts';

test('a batch is bounded by the size of its events as read, however well they compress', async () => {
  const database = await createTestDatabase();
  const db = openDatabase(database.url);
  onTestFinished(() => db.destroy().then(database.drop));
  const id = await insertWorkspace(db, 'large');
  const data = JSON.stringify({ note: 'x'.repeat(900_000) });
  await appendEvents(db, id, [Array(12).fill({ instanceId: 'shop', type: 'run.progressed', data, effects: [] })]);
  async function sizesOf(batches) {
    const sizes = [];
    for await (const batch of batches) sizes.push(batch.length);
    return sizes;
  }

  expect(await readEvents(db, id, { after: 0, limit: 100 })).toHaveLength(3);
  expect(await readEvents(db, id, { after: 0, limit: 100, maxBytes: 10 })).toHaveLength(1);
  expect(await readLogPage(db, id, { after: 0, limit: 100 })).toHaveLength(10);
  expect(await sizesOf(wholeEvents(db, id, { after: 0, upTo: 12 }))).toEqual([3, 3, 3, 3]);
  expect(await sizesOf(eventsByAgent(db, id, ['shop'], { after: () => 5, upTo: 12 }))).toEqual([2, 2, 2, 1]);
  const search = { instanceIds: ['shop'], after: 0, before: 13, limit: 1, excerptChars: 1 };
  expect([await startWithin(db, id, search, 2e6), await startWithin(db, id, search, 2e7)]).toEqual([9, 0]);
});
