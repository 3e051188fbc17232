import { typesWhere } from '@muster/domain';
import { sql } from 'kysely';
import type { Database } from '../connection/open-database.ts';
import { eventsAfter } from './events-after.ts';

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
        select instance_id, max(position) as newest from ${eventsAfter(workspaceId, after, WAKING)} group by instance_id
      ) woken
    ) as agents
    from log_heads where workspace_id = ${workspaceId}`.execute(db);
  return rows[0] as Wakes;
}
