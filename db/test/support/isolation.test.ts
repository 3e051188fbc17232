import { expect, test } from 'vitest';
import { createTestDatabase, queryOnce } from './index.ts';

test('test databases share nothing, and are gone once dropped', async () => {
  const [first, second] = await Promise.all([createTestDatabase(), createTestDatabase()]);
  await queryOnce(first.url, 'CREATE TABLE only_here ()');
  await expect(queryOnce(second.url, 'TABLE only_here')).rejects.toThrow('does not exist');
  await Promise.all([first.drop(), second.drop()]);
  await expect(queryOnce(first.url, 'SELECT 1')).rejects.toThrow('does not exist');
});
