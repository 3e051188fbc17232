import { sql } from 'kysely';
import type { Database } from '../connection/open-database.ts';
import type { Scope } from './scope.ts';

export interface Checkpoint extends Scope {
  checkpoint: number;
  epoch: number;
}

/**
 * Locks the live generation for this transaction, unless another worker has it or it is of another fold version.
 * The commit will not wait for the disk: what a crash loses is projected again from the log.
 */
export async function takeLiveCheckpoint(
  transaction: Database,
  workspaceId: number,
  foldVersion: number,
): Promise<(Checkpoint & { head: number }) | undefined> {
  const { rows } = await sql<Checkpoint & { head: number }>`
    select workspace_id as "workspaceId", generation, checkpoint, epoch,
      (select position from log_heads where workspace_id = ${workspaceId}) as head, set_config('synchronous_commit', 'off', true)
    from generations
    where workspace_id = ${workspaceId} and state = 'live' and fold_version = ${foldVersion}
    for no key update skip locked`.execute(transaction);
  return rows[0];
}
