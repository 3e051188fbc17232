import { NO_AGENT, prepareServerEvent, type ServerData } from '@muster/domain';
import { sql } from 'kysely';
import type { Database } from '../../connection/open-database.ts';
import { appendEvents } from '../../log/append-events.ts';

/** The one kind of transaction in which the database lets the log be rewritten. A workspace has one at a time. */
export function inErasure<Result>(
  db: Database,
  workspaceId: number,
  erase: (transaction: Database) => Promise<Result>,
): Promise<Result> {
  return db.transaction().execute(async (transaction) => {
    await sql`
      select set_config('muster.erasure', 'on', true), pg_advisory_xact_lock(hashtext('muster.erasure'), ${workspaceId})`.execute(
      transaction,
    );
    return erase(transaction);
  });
}

export async function recordErasure(db: Database, workspaceId: number, data: ServerData<'log.erased'>): Promise<void> {
  await appendEvents(db, workspaceId, [[prepareServerEvent(NO_AGENT, { type: 'log.erased', data })]]);
}

/** Holds off appends for the rest of the transaction, and gives the position of the last. */
export async function holdLog(transaction: Database, workspaceId: number): Promise<number> {
  const head = transaction.selectFrom('log_heads').select('position').where('workspace_id', '=', workspaceId);
  return (await head.forNoKeyUpdate().executeTakeFirstOrThrow()).position;
}
