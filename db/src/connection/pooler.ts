import type pg from 'pg';
import { onSideConnection } from './side-connection.ts';
import { DatabaseUnavailable } from './unavailable.ts';

const LOOKS = 5;
const keepingSessions = new Set<string>();

export async function backendOf(client: pg.Client): Promise<number> {
  return (await client.query('select pg_backend_pid() as pid')).rows[0].pid;
}

/** No pooler says which mode it is in. But only outside session mode does a client change backends, or share one. */
export async function requireSessionMode(url: string, client: pg.Client, backend: number): Promise<void> {
  // A pooler that drops its clients may come back in another mode.
  client.once('error', () => keepingSessions.delete(url));
  if (keepingSessions.has(url)) return;
  const shares = await onSideConnection(url, async (side) => {
    for (let look = 0; look < LOOKS; look++)
      if ((await backendOf(side)) === backend || (await backendOf(client)) !== backend) return true;
    return false;
  });
  if (shares)
    throw new DatabaseUnavailable({
      cause:
        'DATABASE_URL leads to a pooler in transaction mode, where LISTEN and the settings of a session do not work.',
      remedy: "Use its session mode (PgBouncer's pool_mode = session), or Postgres's own port.",
    });
  keepingSessions.add(url);
}
