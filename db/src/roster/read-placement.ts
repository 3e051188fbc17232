import type { Placement } from '@muster/domain';
import { sql } from 'kysely';
import type { Database } from '../connection/open-database.ts';
import { withLeadsUnder } from './subtree.ts';

/** What the graph would be like with the agent under this supervisor. `chain` is empty where there is no such supervisor. */
export async function readPlacement(
  db: Database,
  workspaceId: number,
  instanceId: string,
  supervisorId: string,
): Promise<Placement> {
  const { rows } = await sql<Omit<Placement, 'instanceId'>>`
    ${withLeadsUnder(workspaceId, instanceId)},
    chain as (
      select instance_id, supervisor_id from agents where workspace_id = ${workspaceId} and instance_id = ${supervisorId}
      union all
      select above.* from chain, lateral (
        select instance_id, supervisor_id from agents where workspace_id = ${workspaceId} and instance_id = chain.supervisor_id limit 1
      ) above
    )
    select array(select instance_id from chain) as chain,
      (select coalesce(max(depth + 1), 0) from leads, lateral (
        select from agents where workspace_id = ${workspaceId} and supervisor_id = lead_id limit 1
      ) below) as "levelsBelow",
      (select count(*) from agents where workspace_id = ${workspaceId} and supervisor_id = ${supervisorId} and closed = false) as siblings`.execute(
    db,
  );
  return { instanceId, ...(rows[0] as Omit<Placement, 'instanceId'>) };
}
