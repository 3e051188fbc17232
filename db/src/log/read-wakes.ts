import { typesWhere } from '@muster/domain';
import { sql } from 'kysely';
import type { Database } from '../connection/open-database.ts';

const WAKING = typesWhere(({ wakes }) => wakes);

export interface Wakes {
  head: number;
  /** For each agent with such an event, the position of its newest. */
  agents: [instanceId: string, position: number][];
}

/** The agents with an event after `after` that may end a wait or fill an inbox. Routine progress does neither. */
export async function readWakes(db: Database, workspaceId: number, after: number): Promise<Wakes> {
  const { rows } = await sql<Wakes>`
    select position as head, (
      select coalesce(json_agg(json_build_array(instance_id, newest)), '[]') from (
        select instance_id, max(position) as newest from (
          select instance_id, position from events
          where workspace_id = ${workspaceId} and position > ${after}
            and type = any (${WAKING})
          order by position offset 0
        ) recent group by instance_id
      ) woken
    ) as agents
    from log_heads where workspace_id = ${workspaceId}`.execute(db);
  return rows[0] as Wakes;
}
