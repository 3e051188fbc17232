import type { Database } from '../../connection/open-database.ts';
import type { Checkpoint } from '../../views/take-checkpoint.ts';

/** Waits for the lock on the workspace's generation in this state, and holds it for the transaction. */
export function lockGeneration(
  transaction: Database,
  workspaceId: number,
  state: 'building' | 'live',
): Promise<Checkpoint | undefined> {
  return transaction
    .selectFrom('generations')
    .select(['workspace_id as workspaceId', 'generation', 'checkpoint', 'epoch'])
    .where('workspace_id', '=', workspaceId)
    .where('state', '=', state)
    .forNoKeyUpdate()
    .executeTakeFirst();
}
