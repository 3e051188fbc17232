import { OWNER, type ServerData, typesWhere } from '@muster/domain';
import { sql } from 'kysely';
import type { Database } from '../connection/open-database.ts';
import { eventsAfter } from '../log/events-after.ts';
import { milliseconds } from '../log/milliseconds.ts';
import { withLeadsUnder } from '../roster/subtree.ts';

const STARTS = typesWhere(({ effects }) => 'start' in effects);

/** A goal with a work item that is in an agent's inbox. */
export interface UnbegunGoal {
  instanceId: string;
  position: number;
  runId: string;
  key: string;
  title?: string;
  repo?: string;
  queuedAt: number;
}

/** Those below a Lead. One that began after `checkpoint` counts too, since the views do not show its item yet. */
export async function readUnbegunGoals(
  db: Database,
  workspaceId: number,
  leadId: string,
  checkpoint: number,
): Promise<UnbegunGoal[]> {
  const isBelow =
    leadId === OWNER
      ? sql`true`
      : sql`supervisor_id in (${withLeadsUnder(workspaceId, leadId)} select lead_id from leads)`;
  const { rows } = await sql<{ goal: UnbegunGoal }>`
    select json_strip_nulls(json_build_object(
      'instanceId', goal.instance_id, 'runId', run_id, 'position', position, 'key', data->'workItem'->'key',
      'title', data->'workItem'->'title', 'repo', data->'repo', 'queuedAt', ${milliseconds('recorded_at')})) as goal
    from (
      select instance_id, run_id, position from orders where workspace_id = ${workspaceId} and pending and kind = 'goal'
      union
      select begun.* from ${eventsAfter(workspaceId, checkpoint, STARTS)}, lateral (
        select instance_id, run_id, position from orders
        where workspace_id = ${workspaceId} and run_id = (recent.data->>'runId') collate "C" and kind = 'goal' offset 0
      ) begun
    ) goal,
      lateral (select supervisor_id from agents where workspace_id = ${workspaceId} and instance_id = goal.instance_id limit 1) agent,
      lateral (select data, recorded_at from events where workspace_id = ${workspaceId} and position = goal.position limit 1) issued
    where data->'workItem' is not null and ${isBelow}
    order by goal.position`.execute(db);
  return rows.map(({ goal }) => goal);
}

export interface GoalOrder {
  position: number;
  order: ServerData<'order.issued'>;
}

/** The orders that gave an agent these runs, oldest first. */
export async function readGoalOrders(
  db: Database,
  workspaceId: number,
  instanceId: string,
  runIds: string[],
): Promise<GoalOrder[]> {
  const { rows } = await sql<GoalOrder>`
    select position, (select data from events where workspace_id = ${workspaceId} and position = orders.position) as "order"
    from orders where workspace_id = ${workspaceId} and run_id = any (${runIds}) and instance_id = ${instanceId} and kind = 'goal'
    order by position`.execute(db);
  return rows;
}
