import { sql } from 'kysely';
import type { Database } from '../connection/open-database.ts';

export interface StartRequest {
  instanceId: string;
  position: number;
  chars: number;
}

/** The first characters of each message, with its whole length, by position. Postgres cuts them; a pruned one is absent. */
export async function readMessageStarts(
  db: Database,
  workspaceId: number,
  requests: StartRequest[],
): Promise<Map<number, { text: string; chars: number }>> {
  if (requests.length === 0) return new Map();
  const { rows } = await sql<{ position: number; text: string; chars: number }>`
    select message.* from json_to_recordset(${JSON.stringify(requests)}) as wanted ("instanceId" text, position bigint, chars int),
      lateral (
        select position, substr(body, 1, wanted.chars) as text, chars from messages
        where workspace_id = ${workspaceId} and instance_id = wanted."instanceId" collate "C" and position = wanted.position
        limit 1
      ) message`.execute(db);
  return new Map(rows.map(({ position, ...start }) => [position, start]));
}
