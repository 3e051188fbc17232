import { randomBytes } from 'node:crypto';
import { sql } from 'kysely';
import type { Database } from '../connection/open-database.ts';
import { hashSecret, newId } from '../tokens/secret.ts';

export const TICKET_SECONDS = 120;

/** No bearer token hashes to a value with this prefix, so a ticket opens nothing until it is redeemed. */
const UNREDEEMED = 'ticket:';
const oldestValid = sql<Date>`now() - make_interval(secs => ${TICKET_SECONDS})`;
const randomSecret = (): string => randomBytes(24).toString('base64url');

/** A ticket is an ops token's row that has no secret yet. It lives in the database, so any API process can redeem it. */
export async function issueTicket(db: Database, workspaceId: number, makerId: string): Promise<string> {
  await db
    .deleteFrom('tokens')
    .where('workspace_id', '=', workspaceId)
    .where('hash', 'like', `${UNREDEEMED}%`)
    .where('created_at', '<', oldestValid)
    .where('revoked_at', 'is', null)
    .execute();
  // It names the token that made it, so that it lapses with that token. Its hash holds the name in place.
  const ticket = `${randomSecret()}.${makerId}`;
  await db
    .insertInto('tokens')
    .values({ workspace_id: workspaceId, id: newId('board'), hash: UNREDEEMED + hashSecret(ticket), kind: 'ops' })
    .execute();
  return ticket;
}

/** Gives nothing for a ticket that is unknown, used, revoked or too old, or whose maker was revoked. */
export async function redeemTicket(db: Database, ticket: string): Promise<{ id: string; token: string } | undefined> {
  const token = `mst_ops_${randomSecret()}`;
  const row = await db
    .updateTable('tokens')
    .set({ hash: hashSecret(token) })
    .where('hash', '=', UNREDEEMED + hashSecret(ticket))
    .where('created_at', '>=', oldestValid)
    .where('revoked_at', 'is', null)
    .where(
      sql<boolean>`exists (
        select from tokens maker
        where maker.workspace_id = tokens.workspace_id and maker.id = ${ticket.slice(ticket.indexOf('.') + 1)} and maker.revoked_at is null)`,
    )
    .returning('id')
    .executeTakeFirst();
  return row && { id: row.id, token };
}
