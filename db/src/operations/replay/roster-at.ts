import { sql } from 'kysely';
import type { Database } from '../../connection/open-database.ts';

export interface PastPlace {
  instanceId: string;
  name: string;
  supervisorId: string | null;
  seq: number;
}

/** Every agent registered by the position, closed or not, with the name and the supervisor that it had then. */
export async function rosterAt(db: Database, workspaceId: number, position: number): Promise<PastPlace[]> {
  const { rows } = await sql<PastPlace>`
    select distinct on (instance_id) instance_id as "instanceId", name, supervisor_id as "supervisorId",
      min(position) over (partition by instance_id) as seq
    from placements
    where workspace_id = ${workspaceId} and position <= ${position}
    order by instance_id, position desc`.execute(db);
  return rows;
}
