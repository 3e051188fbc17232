import { sql } from 'kysely';
import type { Database } from '../../connection/open-database.ts';

export interface PostgresFacts {
  version: string;
  /** Whether a commit waits for the disk. */
  durable: boolean;
  standby: boolean;
  /** The age of the oldest open transaction in this database. */
  oldestSeconds: number;
}

export async function describePostgres(db: Database): Promise<PostgresFacts> {
  const { rows } = await sql<PostgresFacts>`
    select split_part(current_setting('server_version'), ' ', 1) as version, pg_is_in_recovery() as standby,
      current_setting('fsync') = 'on' and current_setting('synchronous_commit') <> 'off' as durable,
      (select coalesce(date_part('epoch', now() - min(xact_start)), 0) from pg_stat_activity
       where datname = current_database() and backend_type = 'client backend') as "oldestSeconds"`.execute(db);
  return rows[0] as PostgresFacts;
}
