import { sql } from 'kysely';
import type { Database } from '../connection/open-database.ts';

export interface Turns {
  head: number;
  /** For each agent with such an event, the position of its newest. */
  agents: [instanceId: string, position: number][];
}

/** The agents with an event after `after` that may end a wait or fill an inbox. Routine progress does neither. */
export async function readTurns(db: Database, workspaceId: number, after: number): Promise<Turns> {
  const { rows } = await sql<Turns>`
    select position as head, (
      select coalesce(json_agg(json_build_array(instance_id, newest)), '[]') from (
        select instance_id, max(position) as newest from (
          select instance_id, position from events
          where workspace_id = ${workspaceId} and position > ${after}
            and type not in ('run.progressed', 'message.recorded', 'tree.observed', 'usage.reported', 'act.recorded')
          order by position offset 0
        ) recent group by instance_id
      ) turned
    ) as agents
    from log_heads where workspace_id = ${workspaceId}`.execute(db);
  return rows[0] as Turns;
}
