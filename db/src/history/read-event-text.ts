import { sql } from 'kysely';
import type { Database } from '../connection/open-database.ts';
import { eventText } from './event-text.ts';

export interface TextPage {
  instanceId: string;
  /** Null for a pruned message. */
  text: string | null;
  totalChars: number;
}

export async function readEventText(
  db: Database,
  workspaceId: number,
  position: number,
  offset: number,
  chars: number,
): Promise<TextPage | undefined> {
  const { rows } = await sql<TextPage>`
    select e.instance_id as "instanceId", substr(text, ${offset + 1}, ${chars}) as text, coalesce(chars, length(text)) as "totalChars"
    from events e, ${eventText}
    where e.workspace_id = ${workspaceId} and e.position = ${position}`.execute(db);
  return rows[0];
}
