import { sql } from 'kysely';
import type { Database } from '../connection/open-database.ts';
import type { NoticeType } from '../tables.ts';

/** What a workspace's owner has been notified of. */
export interface Notified {
  /** Changes with every write. */
  revision: string;
  types: NoticeType[];
  /** Of every act up to here. */
  position: number;
  judgedAt: number;
  /** False until the first look, when `position` and `judgedAt` are those of the webhook's setting. */
  looked: boolean;
  /** By agent. */
  marks: Map<string, string>;
}

export interface News {
  position: number;
  judgedAt: number;
  /** The marks that changed, by agent; `null` for an agent that no longer needs a person. */
  marks: Map<string, string | null>;
  notices: { type: NoticeType; body: string }[];
}

export async function readNotified(db: Database, workspaceId: number): Promise<Notified | undefined> {
  const { rows } = await sql<Omit<Notified, 'marks'> & { marks: [string, string][] | null }>`
    select turn as revision, types, position, judged_at as "judgedAt", looked,
      (select json_agg(array[instance_id, mark]) from webhook_spells where workspace_id = ${workspaceId}) as marks
    from webhooks where workspace_id = ${workspaceId}`.execute(db);
  return rows[0] && { ...rows[0], marks: new Map(rows[0].marks) };
}

/** Records the news and its deliveries in one statement, or nothing if another worker has written since `notified`. */
export async function recordNews(db: Database, workspaceId: number, notified: Notified, news: News): Promise<void> {
  const { position, judgedAt, marks, notices } = news;
  await sql`
    with won as (
      update webhooks set turn = default, looked = true, position = ${position}, judged_at = ${judgedAt}
      where workspace_id = ${workspaceId} and turn = ${notified.revision} returning workspace_id
    ), changed as (
      select * from won, unnest(${[...marks.keys()]}::text[], ${[...marks.values()]}::text[]) as marked (instance_id, mark)
    ), ended as (
      delete from webhook_spells
      where workspace_id = ${workspaceId} and instance_id in (select instance_id from changed where mark is null)
    ), begun as (
      insert into webhook_spells (workspace_id, instance_id, mark) select * from changed where mark is not null
      on conflict (workspace_id, instance_id) do update set mark = excluded.mark
    )
    insert into webhook_deliveries (workspace_id, type, body)
    select * from won, unnest(${notices.map(({ type }) => type)}::text[], ${notices.map(({ body }) => body)}::text[])`.execute(
    db,
  );
}
