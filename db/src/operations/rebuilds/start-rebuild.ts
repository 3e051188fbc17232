import { FOLD_VERSION } from '@muster/domain';
import { sql } from 'kysely';
import type { Database } from '../../connection/open-database.ts';
import { newId } from '../../tokens/secret.ts';
import { abandonRebuild } from './end-rebuild.ts';
import { findRebuild, type Rebuild, recentRebuilds } from './find-rebuilds.ts';

async function lockedNewest(transaction: Database, workspaceId: number): Promise<Rebuild | undefined> {
  await transaction.selectFrom('workspaces').select('id').where('id', '=', workspaceId).forNoKeyUpdate().execute();
  return (await recentRebuilds(transaction, workspaceId))[0];
}

/** Starts a rebuild from the first event, in place of any that is running. Call it in a transaction. */
export async function restartRebuild(transaction: Database, workspaceId: number): Promise<Rebuild> {
  const newest = await lockedNewest(transaction, workspaceId);
  if (newest) await abandonRebuild(transaction, newest, 'cancelled');
  const id = newId('rb');
  await sql`
    with added as (
      insert into generations (workspace_id, generation, fold_version, state)
      select ${workspaceId}, greatest(max(generation), ${newest?.generation ?? 0}) + 1, ${FOLD_VERSION}, 'building'
      from generations where workspace_id = ${workspaceId}
      returning workspace_id, generation, fold_version
    )
    insert into rebuilds (workspace_id, generation, fold_version, id) select *, ${id} from added`.execute(transaction);
  return (await findRebuild(transaction, workspaceId, id)) as Rebuild;
}

/** A workspace has one rebuild at a time, so one that is running is given back, unless it is of an older fold. */
export function startRebuild(db: Database, workspaceId: number): Promise<Rebuild> {
  return db.transaction().execute(async (transaction) => {
    const newest = await lockedNewest(transaction, workspaceId);
    const serves = newest?.state === 'running' && newest.foldVersion >= FOLD_VERSION;
    return serves ? newest : restartRebuild(transaction, workspaceId);
  });
}
