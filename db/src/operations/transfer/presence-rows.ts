import type { Presence } from '@muster/domain';
import { sql } from 'kysely';
import type { Database } from '../../connection/open-database.ts';

export interface PresenceRow extends Presence {
  instanceId: string;
  inboxAt: number;
}

export function listPresence(db: Database, workspaceId: number): Promise<PresenceRow[]> {
  return db
    .selectFrom('presence')
    .select(['instance_id as instanceId', 'seen_at as seenAt', 'heartbeat_at as heartbeatAt'])
    .select(['every_seconds as everySeconds', 'inbox_at as inboxAt'])
    .where('workspace_id', '=', workspaceId)
    .orderBy('instance_id')
    .execute();
}

export async function restorePresence(db: Database, workspaceId: number, rows: PresenceRow[]): Promise<void> {
  await sql`
    insert into presence (workspace_id, instance_id, seen_at, heartbeat_at, every_seconds, inbox_at)
    select ${workspaceId}, * from json_to_recordset(${JSON.stringify(rows)})
      as restored ("instanceId" text, "seenAt" bigint, "heartbeatAt" bigint, "everySeconds" float8, "inboxAt" bigint)`.execute(
    db,
  );
}
