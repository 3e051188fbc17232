import { sql } from 'kysely';
import { expect, onTestFinished, test } from 'vitest';
import { inTransaction, openDatabase } from '../src/index.ts';
import { createTestDatabase } from './support/index.ts';

test('a transaction commits whole or not at all, and takes no query after its end', async () => {
  const database = await createTestDatabase();
  const db = openDatabase(database.url, { poolSize: 1 });
  onTestFinished(() => db.destroy().then(database.drop));
  const add = (to, name) => sql`insert into workspaces (name) values (${name})`.execute(to);
  await inTransaction(db, (transaction) => Promise.all([add(transaction, 'one'), add(transaction, 'two')]));

  let ended = db;
  const failing = inTransaction(db, async (transaction) => {
    ended = transaction;
    await add(transaction, 'three');
    throw new Error('given up');
  });
  await expect(failing).rejects.toThrow('given up');
  await expect(add(ended, 'four')).rejects.toThrow('has ended');
  const refused = inTransaction(db, (transaction) => Promise.all([add(transaction, 'five'), add(transaction, 'one')]));
  await expect(refused).rejects.toThrow('duplicate key');
  expect((await sql`select name from workspaces order by id`.execute(db)).rows).toEqual([
    { name: 'one' },
    { name: 'two' },
  ]);
});
