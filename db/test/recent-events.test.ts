import { sql } from 'kysely';
import { expect, onTestFinished, test } from 'vitest';
import {
  createWorkspace,
  indexEvents,
  inSnapshot,
  LEAD_ID,
  openDatabase,
  readClosedSince,
  readEventsAt,
  readProgress,
  readTeamChanges,
  readWakes,
} from '../src/index.ts';
import { createTestDatabase } from './support/index.ts';

const EVENTS = 20_000;
const blocks = sql`
    select sum(pg_stat_get_xact_blocks_fetched(oid))::int as read from pg_class where relname like 'events%'`;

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

test('a rebuild reads a few blocks for each event of a workspace that the statistics do not know', async () => {
  const database = await createTestDatabase();
  const db = openDatabase(database.url, { poolSize: 1 });
  onTestFinished(() => db.destroy().then(database.drop));
  const fill = (workspaceId) => sql`
    insert into events (position, at, recorded_at, workspace_id, version, instance_id, type, data)
    select n, now(), now(), ${workspaceId}, 1, 'agent-' || n % 100, 'run.resumed', to_json(repeat('x', 400))
    from generate_series(1, ${EVENTS / 2}::int) n`;
  await sql`alter table events set (autovacuum_enabled = off)`.execute(db);
  for (const step of [fill(1), sql`vacuum analyze`, fill(2)]) await step.execute(db);
  const { agents } = await indexEvents(db, 2, 0, EVENTS);
  const wanted = agents.find(([first]) => first.instanceId === 'agent-99');
  await inSnapshot(db, async (snapshot) => {
    const before = (await blocks.execute(snapshot)).rows[0].read;
    const positions = (await readEventsAt(snapshot, 2, wanted)).map(({ position }) => position);
    expect(positions).toEqual(Array.from({ length: 100 }, (_, index) => 99 + 100 * index));
    expect((await blocks.execute(snapshot)).rows[0].read - before).toBeLessThan(600);
  });
});
