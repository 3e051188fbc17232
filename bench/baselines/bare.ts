// The least that a route can do: one prepared statement, with no token, validation or check for duplicates.
import pg from 'pg';
import { DATABASE_URL, EVENTS_PATH, type EventsRoute, POOL_SIZE, serve } from './serve.ts';

const pool = new pg.Pool({ connectionString: DATABASE_URL, max: POOL_SIZE, idleTimeoutMillis: 0 });
await pool.query(`
  create table bare_events (
    position bigint generated always as identity primary key,
    instance_id text not null, id text, type text not null, at timestamptz not null default now(), data json not null
  );
  create table bare_agents (instance_id text primary key, name text not null)`);

function insertOf(rows: number): string {
  const tuples = Array.from({ length: rows }, (_, row) => `($1, $${3 * row + 2}, $${3 * row + 3}, $${3 * row + 4})`);
  return `insert into bare_events (instance_id, id, type, data) values ${tuples.join(', ')}`;
}
const inserts: string[] = [];

await serve((app) => {
  app.post<EventsRoute>(EVENTS_PATH, async ({ params, body: { events } }) => {
    inserts[events.length] ??= insertOf(events.length);
    const { rowCount } = await pool.query({
      name: `insert ${events.length}`,
      text: inserts[events.length] as string,
      values: [params.id, ...events.flatMap(({ id, type, data }) => [id, type, JSON.stringify(data)])],
    });
    return { accepted: rowCount };
  });

  app.get('/names', async () => {
    const { rows } = await pool.query<{ name: string }>({ name: 'names', text: 'select name from bare_agents' });
    return rows.map(({ name }) => name);
  });
});
