import { type RawBuilder, sql } from 'kysely';
import type { Database } from '../../connection/open-database.ts';
import type { RebuildState } from '../../tables.ts';
import type { Scope } from '../../views/scope.ts';

export const REBUILD_QUEUE = 'rebuild';

export interface Rebuild extends Scope {
  id: string;
  foldVersion: number;
  state: RebuildState;
  /** Events folded, out of `total`, which grows with the log while the rebuild runs. */
  done: number;
  total: number;
  error: string | null;
  startedAt: Date;
  endedAt: Date | null;
}

const MOST_LISTED = 20;

async function select(db: Database, filter: RawBuilder<unknown>): Promise<Rebuild[]> {
  const { rows } = await sql<Rebuild>`
    select workspace_id as "workspaceId", generation, id, fold_version as "foldVersion", state, done,
      case when state = 'done' then done else position end as total, error, started_at as "startedAt", ended_at as "endedAt"
    from rebuilds join log_heads using (workspace_id) where ${filter}`.execute(db);
  return rows;
}

export async function findRebuild(db: Database, workspaceId: number, id: string): Promise<Rebuild | undefined> {
  return (await select(db, sql`workspace_id = ${workspaceId} and id = ${id}`))[0];
}

/** Newest first. Only the first can be running. */
export function recentRebuilds(db: Database, workspaceId: number): Promise<Rebuild[]> {
  return select(db, sql`workspace_id = ${workspaceId} order by generation desc limit ${MOST_LISTED}`);
}

/** The running rebuilds of this fold version that nobody is working on, oldest first. */
export function unattendedRebuilds(db: Database, foldVersion: number): Promise<Rebuild[]> {
  return select(
    db,
    sql`state = 'running' and fold_version = ${foldVersion} and held_until < now() order by started_at`,
  );
}

/** The workspaces whose live rows are of an older fold. After a rebuild that failed or was cancelled, one rests a minute. */
export async function outdatedWorkspaces(db: Database, foldVersion: number): Promise<number[]> {
  const { rows } = await sql<{ workspace_id: number }>`
    select workspace_id from generations live
    where state = 'live' and fold_version < ${foldVersion} and not exists (
      select from rebuilds
      where workspace_id = live.workspace_id and fold_version >= ${foldVersion}
        and (state = 'running' or state <> 'done' and ended_at > now() - interval '1 minute')
    )`.execute(db);
  return rows.map((row) => row.workspace_id);
}
