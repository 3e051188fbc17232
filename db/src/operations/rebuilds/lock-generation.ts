import type { Database } from '../../connection/open-database.ts';
import { inScope, type Scope } from '../../views/scope.ts';
import type { Checkpoint } from '../../views/take-checkpoint.ts';

const CHECKPOINT = ['workspace_id as workspaceId', 'generation', 'checkpoint', 'epoch'] as const;

/** Waits for the lock on the workspace's generation in this state, and holds it for the transaction. */
export function lockGeneration(
  transaction: Database,
  workspaceId: number,
  state: 'building' | 'live',
): Promise<Checkpoint | undefined> {
  return transaction
    .selectFrom('generations')
    .select(CHECKPOINT)
    .where('workspace_id', '=', workspaceId)
    .where('state', '=', state)
    .forNoKeyUpdate()
    .executeTakeFirst();
}

/** Raises the epoch of a generation that is being built, so that a builder who had it before writes no more. */
export function claimGeneration(db: Database, scope: Scope): Promise<Checkpoint | undefined> {
  return db
    .updateTable('generations')
    .set((row) => ({ epoch: row('epoch', '+', 1) }))
    .where(inScope(scope))
    .where('state', '=', 'building')
    .returning(CHECKPOINT)
    .executeTakeFirst();
}
