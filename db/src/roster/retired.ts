import { prepareServerEvent, queueOf } from '@muster/domain';
import { sql } from 'kysely';
import type { Database } from '../connection/open-database.ts';
import { appendEvents } from '../log/append-events.ts';
import { withLogLocked } from '../log/lock-log.ts';

export async function isRetired(db: Database, workspaceId: number, instanceId: string): Promise<boolean> {
  const agent = await db
    .selectFrom('agents')
    .select('retired')
    .where('workspace_id', '=', workspaceId)
    .where('instance_id', '=', instanceId)
    .executeTakeFirst();
  return agent?.retired === true;
}

/** An agent as it was when it was found fit to retire. */
export interface Retiree {
  instanceId: string;
  changedAt: number;
  seenAt: number;
}

/** Retires those that have not been heard of since, and have neither a subordinate nor a goal in a backlog. */
export function retireAgents(db: Database, workspaceId: number, retirees: Retiree[]): Promise<void> {
  const wanted = retirees.map((each) => ({ ...each, queue: queueOf({ for: each.instanceId }) }));
  const ofAgent = sql`workspace_id = ${workspaceId} and instance_id = "instanceId" collate "C"`;
  return withLogLocked(db, workspaceId, async (locked) => {
    const { rows } = await sql<{ instanceId: string }>`
      with waiting as materialized (
        select distinct instance_id, queue from goals where workspace_id = ${workspaceId} and state in ('held', 'ready')
      )
      select "instanceId" from json_to_recordset(${JSON.stringify(wanted)})
        as retiree ("instanceId" text, "changedAt" bigint, "seenAt" bigint, queue text)
      where (select max(position) from events where ${ofAgent}) = "changedAt"
        and coalesce((select seen_at from presence where ${ofAgent}), 0) <= "seenAt"
        and not exists (select from agents where workspace_id = ${workspaceId} and supervisor_id = "instanceId" collate "C" and closed = false)
        and not exists (select from waiting where instance_id = "instanceId" collate "C" or waiting.queue = retiree.queue collate "C")`.execute(
      locked,
    );
    const events = rows.map(({ instanceId }) => prepareServerEvent(instanceId, { type: 'agent.retired', data: {} }));
    if (events.length > 0) await appendEvents(locked, workspaceId, [events]);
  });
}
