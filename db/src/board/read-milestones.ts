import { type StoredEvent, typesWhere } from '@muster/domain';
import { sql } from 'kysely';
import type { Database } from '../connection/open-database.ts';
import { milliseconds } from '../log/milliseconds.ts';

const MILESTONES = typesWhere(({ milestone }) => milestone !== false);
const ROUTINE = typesWhere(({ milestone }) => milestone === 'first');

/**
 * The events that shape an agent's runs, items, pauses and acts, in order. Of a stream of progress it keeps the first,
 * which alone can open a run or end a pause.
 */
export async function readMilestones(
  db: Database,
  workspaceId: number,
  instanceId: string,
  upTo: number,
): Promise<StoredEvent[]> {
  const { rows } = await sql<StoredEvent>`
    select position, instance_id as "instanceId", type, version, ${milliseconds('at')} as at,
           ${milliseconds('recorded_at')} as "recordedAt", data::text
    from (
      select *, type = any (${ROUTINE}) and lag(type, 1, '') over earlier = type
        and lag(data ->> 'runId') over earlier is not distinct from data ->> 'runId' as routine
      from events
      where workspace_id = ${workspaceId} and instance_id = ${instanceId} and position <= ${upTo}
        and type = any (${MILESTONES})
      window earlier as (order by position)
    ) own
    where not routine
    order by position`.execute(db);
  return rows;
}
