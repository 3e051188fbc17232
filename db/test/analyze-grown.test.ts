import { sql } from 'kysely';
import { expect, onTestFinished, test } from 'vitest';
import { analyzeGrownTables, inSnapshot, openDatabase, readFacts } from '../src/index.ts';
import { createTestDatabase } from './support/index.ts';

const addFacts = (db, from, to) =>
  sql`insert into facts select 1, 1, 'shop', n, '{}' from generate_series(${from}::int, ${to}::int) n`.execute(db);

test('a statement that was planned for a tiny table takes to its index once the table has grown', async () => {
  const database = await createTestDatabase();
  const db = openDatabase(database.url, { poolSize: 1 });
  onTestFinished(() => db.destroy().then(database.drop));
  const rowsScanned = () =>
    inSnapshot(db, async (snapshot) => {
      const count = sql`select seq_tup_read as read from pg_stat_xact_user_tables where relname = 'facts'`;
      const before = (await count.execute(snapshot)).rows[0].read;
      await readFacts(snapshot, { workspaceId: 1, generation: 1 }, [{ instanceId: 'shop', key: 'absent' }]);
      return (await count.execute(snapshot)).rows[0].read - before;
    });
  await sql`alter table facts set (autovacuum_enabled = off); set plan_cache_mode = force_generic_plan`.execute(db);
  await addFacts(db, 1, 3);
  await sql`analyze facts`.execute(db);
  expect([await rowsScanned(), await analyzeGrownTables(db)]).toEqual([3, []]);

  await addFacts(db, 4, 5000);
  expect(await rowsScanned()).toBe(5000);
  expect([await analyzeGrownTables(db), await rowsScanned()]).toEqual([['facts'], 0]);
  expect(await analyzeGrownTables(db)).toEqual([]);
});

test('a table that was never analysed is analysed once it has outgrown what Postgres assumes', async () => {
  const database = await createTestDatabase();
  const db = openDatabase(database.url, { poolSize: 1 });
  onTestFinished(() => db.destroy().then(database.drop));
  await sql`alter table facts set (autovacuum_enabled = off)`.execute(db);
  await addFacts(db, 1, 300);
  expect(await analyzeGrownTables(db)).toEqual([]);
  await addFacts(db, 301, 5000);
  expect([await analyzeGrownTables(db), await analyzeGrownTables(db)]).toEqual([['facts'], []]);
});
