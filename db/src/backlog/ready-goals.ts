import { type Awaited, OWNER, type QueuedGoal } from '@muster/domain';
import { type RawBuilder, sql } from 'kysely';
import type { Database } from '../connection/open-database.ts';
import { eventsAfter } from '../log/events-after.ts';
import { chainOf } from '../rules/read-chain.ts';
import { IS_WAITING } from './read-goals.ts';

export interface WholeGoal {
  leadId: string;
  goal: QueuedGoal;
  /** What it waited for, once it is released. */
  after: Awaited[] | null;
}

const WHOLE = sql`
  instance_id as "leadId",
  (select data from events where workspace_id = goal.workspace_id and position = goal.position) as goal,
  (select data->'after' from events where workspace_id = goal.workspace_id and position = goal.changed_at) as after`;

/** The oldest ready goal in these queues, among the backlogs of all who are above an agent. Each queue takes one lookup. */
export async function oldestReadyGoal(
  db: Database,
  workspaceId: number,
  instanceId: string,
  queues: string[],
): Promise<WholeGoal | undefined> {
  const { rows } = await sql<WholeGoal>`
    select ${WHOLE} from (
      select first.* from (
        select link->>'instanceId' from json_array_elements(${chainOf(workspaceId, instanceId)}) as link
        union all select ${OWNER}
      ) above (lead_id), unnest(${queues}::text[]) as wanted, lateral (
        select * from goals
        where workspace_id = ${workspaceId} and instance_id = lead_id collate "C" and queue = wanted collate "C"
          and state = 'ready' and not_for is distinct from ${instanceId}
        order by since limit 1
      ) first
      where lead_id <> ${instanceId} order by since limit 1
    ) goal`.execute(db);
  return rows[0];
}

export async function readWholeGoal(db: Database, workspaceId: number, runId: string): Promise<WholeGoal> {
  const { rows } = await sql<WholeGoal>`
    select ${WHOLE} from goals goal where workspace_id = ${workspaceId} and run_id = ${runId}`.execute(db);
  return rows[0] as WholeGoal;
}

export interface Queue {
  leadId: string;
  queue: string;
}

/** The queues that hold a ready goal of which the log speaks after this position. */
export async function queuesFilledSince(
  db: Database,
  workspaceId: number,
  after: number,
  types: string[],
): Promise<Queue[]> {
  const { rows } = await sql<Queue>`
    select distinct goal.instance_id as "leadId", queue from ${eventsAfter(workspaceId, after, types)}, lateral (
      select * from goals where workspace_id = ${workspaceId} and run_id = (recent.data->>'runId') collate "C" limit 1
    ) goal where state = 'ready'`.execute(db);
  return rows;
}

export async function hasReadyGoal(db: Database, workspaceId: number, { leadId, queue }: Queue): Promise<boolean> {
  const { rows } = await sql`
    select from goals where workspace_id = ${workspaceId} and instance_id = ${leadId} and queue = ${queue} and state = 'ready'
    order by since limit 1`.execute(db);
  return rows.length > 0;
}

/** An expression for whether any backlog of the workspace holds a goal. */
export const anyGoalWaits = (workspaceId: number): RawBuilder<boolean> =>
  sql`((select true from goals where workspace_id = ${workspaceId} and ${IS_WAITING} order by key limit 1) is not null)`;

export async function readBacklogHead(
  db: Database,
  workspaceId: number,
): Promise<{ head: number; goalsWait: boolean }> {
  const { rows } = await sql<{ head: number; goalsWait: boolean }>`
    select position as head, ${anyGoalWaits(workspaceId)} as "goalsWait" from log_heads where workspace_id = ${workspaceId}`.execute(
    db,
  );
  return rows[0] as (typeof rows)[number];
}
