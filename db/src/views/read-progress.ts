import { sql } from 'kysely';
import type { Database } from '../connection/open-database.ts';
import { milliseconds } from '../log/milliseconds.ts';
import type { Scope } from './scope.ts';

/** How far the live generation has come. Times are the database's, which every process shares. */
export interface Progress extends Scope {
  foldVersion: number;
  epoch: number;
  checkpoint: number;
  head: number;
  now: number;
  /** When the first event not yet projected was recorded. */
  behindSince: number | null;
}

export async function readProgress(db: Database, workspaceId: number): Promise<Progress> {
  const { rows } = await sql<Progress>`
    select g.workspace_id as "workspaceId", generation, fold_version as "foldVersion", epoch, checkpoint, h.position as head,
      ${milliseconds('greatest(clock_timestamp(), h.recorded_at)')} as now,
      (select ${milliseconds('e.recorded_at')} from events e where e.workspace_id = ${workspaceId} and e.position = checkpoint + 1) as "behindSince"
    from generations g, log_heads h
    where g.workspace_id = ${workspaceId} and state = 'live' and h.workspace_id = ${workspaceId}`.execute(db);
  return rows[0] as Progress;
}
