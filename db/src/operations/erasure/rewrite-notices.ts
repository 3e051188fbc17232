import type { Database } from '../../connection/open-database.ts';

/** Passes the JSON of each webhook notice that is still to be sent through `rewrite`. */
export async function rewriteNotices(
  db: Database,
  workspaceId: number,
  rewrite: (json: string) => string,
): Promise<void> {
  const notices = await db
    .selectFrom('webhook_deliveries')
    .select(['id', 'body'])
    .where('workspace_id', '=', workspaceId)
    .where('body', 'is not', null)
    .$narrowType<{ body: string }>()
    .execute();
  for (const notice of notices) {
    const body = rewrite(notice.body);
    if (body === notice.body) continue;
    await db
      .updateTable('webhook_deliveries')
      .set({ body })
      .where('workspace_id', '=', workspaceId)
      .where('id', '=', notice.id)
      .where('body', 'is not', null)
      .execute();
  }
}
