import { sql } from 'kysely';
import { expect, onTestFinished, test } from 'vitest';
import {
  createWorkspace,
  inSnapshot,
  LEAD_ID,
  openDatabase,
  readClosedSince,
  readProgress,
  readTeamChanges,
  readWakes,
} from '../src/index.ts';
import { createTestDatabase } from './support/index.ts';

const EVENTS = 20_000;

test('asking what came after a recent position reads a few blocks, however long the log is', async () => {
  const database = await createTestDatabase();
  const db = openDatabase(database.url, { poolSize: 1 });
  onTestFinished(() => db.destroy().then(database.drop));
  await createWorkspace(db, 'long');
  const { id: workspaceId } = await db.selectFrom('workspaces').select('id').executeTakeFirstOrThrow();
  await sql`
    insert into events (position, at, recorded_at, workspace_id, version, instance_id, type, data)
    select n, now(), now(), ${workspaceId}, 1, 'agent-' || n % 1000, 'run.resumed', to_json(repeat('x', 400))
    from generate_series(10, ${EVENTS}::int) n`.execute(db);
  await sql`update agents set closed = true`.execute(db);
  await sql`vacuum analyze`.execute(db);
  await sql`set plan_cache_mode = force_generic_plan`.execute(db);
  const blocks = sql`
    select sum(pg_stat_get_xact_blocks_fetched(oid))::int as read from pg_class where relname like 'events%'`;
  const after = EVENTS - 5;
  const reads = {
    closed: (snapshot) => readClosedSince(snapshot, workspaceId, after),
    wakes: (snapshot) => readWakes(snapshot, workspaceId, after),
    team: async (snapshot) => readTeamChanges(snapshot, await readProgress(snapshot, workspaceId), LEAD_ID, after),
  };
  for (const [name, read] of Object.entries(reads)) {
    const fetched = await inSnapshot(db, async (snapshot) => {
      const before = (await blocks.execute(snapshot)).rows[0].read;
      await read(snapshot);
      return (await blocks.execute(snapshot)).rows[0].read - before;
    });
    expect(fetched, name).toBeGreaterThan(0);
    expect(fetched, name).toBeLessThan(30);
  }
});
