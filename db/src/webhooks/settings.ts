import { randomBytes } from 'node:crypto';
import { sql } from 'kysely';
import type { Database } from '../connection/open-database.ts';
import { milliseconds } from '../log/milliseconds.ts';
import type { NoticeType } from '../tables.ts';

export interface WebhookSetting {
  url: string;
  types: NoticeType[];
}

/** A new webhook starts at the head of the log; a changed one keeps its place. Gives the signing secret. */
export async function setWebhook(
  db: Database,
  workspaceId: number,
  { url, types }: WebhookSetting,
  rotateSecret: boolean,
): Promise<string> {
  const fresh = `whsec_${randomBytes(32).toString('base64')}`;
  const { secret } = await db
    .insertInto('webhooks')
    .values({
      workspace_id: workspaceId,
      url,
      types,
      secret: fresh,
      position: sql`(select position from log_heads where workspace_id = ${workspaceId})`,
      judged_at: milliseconds('clock_timestamp()'),
    })
    .onConflict((conflict) =>
      conflict.column('workspace_id').doUpdateSet({ url, types, secret: rotateSecret ? fresh : undefined }),
    )
    .returning('secret')
    .executeTakeFirstOrThrow();
  return secret;
}

export function findWebhook(db: Database, workspaceId: number): Promise<WebhookSetting | undefined> {
  return db.selectFrom('webhooks').select(['url', 'types']).where('workspace_id', '=', workspaceId).executeTakeFirst();
}

/** Its deliveries go with it, sent or not. Says whether there was one. */
export async function removeWebhook(db: Database, workspaceId: number): Promise<boolean> {
  const { numDeletedRows } = await db.deleteFrom('webhooks').where('workspace_id', '=', workspaceId).executeTakeFirst();
  return numDeletedRows > 0;
}

export async function workspacesWithWebhook(db: Database): Promise<number[]> {
  const rows = await db.selectFrom('webhooks').select('workspace_id').execute();
  return rows.map((row) => row.workspace_id);
}
