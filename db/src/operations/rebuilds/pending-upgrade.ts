import { sql } from 'kysely';
import type { Database } from '../../connection/open-database.ts';

export interface PendingUpgrade {
  /** Events still to fold, over all workspaces. */
  left: number;
  /** Why a workspace's newest rebuild failed. */
  error: string | null;
}

/** Undefined once no workspace's live views are of a fold older than `foldVersion`. */
export async function pendingUpgrade(db: Database, foldVersion: number): Promise<PendingUpgrade | undefined> {
  const { rows } = await sql<PendingUpgrade>`
    select sum(head.position - case when newest.state = 'running' then newest.done else 0 end)::bigint as "left",
      max(newest.error) as error
    from generations live join log_heads head using (workspace_id)
    left join lateral (
      select state, done, error from rebuilds
      where workspace_id = live.workspace_id and fold_version = ${foldVersion} order by generation desc limit 1
    ) newest on true
    where live.state = 'live' and live.fold_version < ${foldVersion}
    having count(*) > 0`.execute(db);
  return rows[0];
}
