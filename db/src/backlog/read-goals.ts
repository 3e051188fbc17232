import { type GoalLinks, OWNER, type QueuedGoal } from '@muster/domain';
import { type RawBuilder, sql } from 'kysely';
import type { Database } from '../connection/open-database.ts';
import { milliseconds } from '../log/milliseconds.ts';
import { withLeadsUnder } from '../roster/subtree.ts';

/** A goal of a backlog, without its long texts. */
export interface BacklogGoal extends GoalLinks, Pick<QueuedGoal, 'runId' | 'for' | 'notFor' | 'afterLanded' | 'batch'> {
  leadId: string;
  state: 'held' | 'ready' | 'given' | 'withdrawn';
  position: number;
  since: number;
  changedAt: number;
  queuedAt: number;
  title?: string;
  /** The start of its objective. */
  objective: string;
}

const OBJECTIVE_CHARS = 120;
export const IS_WAITING = sql`state in ('held', 'ready')`;

/** A Lead sees its own backlog and those of the Leads below it. The owner sees all. */
const givenUnder = (workspaceId: number, leadId: string): RawBuilder<unknown> =>
  leadId === OWNER ? sql`true` : sql`instance_id in (${withLeadsUnder(workspaceId, leadId)} select lead_id from leads)`;

/** Oldest first. `chosen` selects whole rows of `goals`. */
async function describeGoals(db: Database, chosen: RawBuilder<unknown>): Promise<BacklogGoal[]> {
  const { rows } = await sql<{ goals: BacklogGoal[] | null }>`
    select json_strip_nulls(json_agg(json_build_object(
      'leadId', instance_id, 'runId', run_id, 'state', state, 'position', position, 'since', since, 'changedAt', changed_at,
      'queuedAt', ${milliseconds('recorded_at')}, 'notFor', not_for, 'afterLanded', after_landed, 'batch', batch,
      'repo', data->'repo', 'for', data->'for', 'needs', data->'needs', 'key', data->'workItem'->'key',
      'title', data->'workItem'->'title', 'objective', left(data->>'objective', ${OBJECTIVE_CHARS})) order by since)) as goals
    from (${chosen} offset 0) goal, lateral (
      select data::jsonb, recorded_at from events where workspace_id = goal.workspace_id and position = goal.position limit 1
    ) queued`.execute(db);
  return rows[0]?.goals ?? [];
}

/** By `runIds`, `batch` or `idempotencyKey`, goals in any state; otherwise those that wait. */
export type GoalChoice =
  | { runIds: string[] }
  | { batch: string }
  | { idempotencyKey: string }
  | { keys: string[] }
  | { queue: string }
  /** Those that waited at a position. */
  | { waitingAt: number }
  | 'all';

function conditionOf(choice: GoalChoice, leadId: string): RawBuilder<unknown> {
  if (choice === 'all') return IS_WAITING;
  if ('runIds' in choice) return sql`run_id = any (${choice.runIds})`;
  if ('keys' in choice) return sql`${IS_WAITING} and key = any (${choice.keys})`;
  if ('queue' in choice) return sql`${IS_WAITING} and queue = ${choice.queue}`;
  if ('waitingAt' in choice)
    return sql`position <= ${choice.waitingAt} and (${IS_WAITING} or changed_at > ${choice.waitingAt})`;
  const named = 'batch' in choice ? sql`batch = ${choice.batch}` : sql`idempotency_key = ${choice.idempotencyKey}`;
  return sql`${named} and instance_id = ${leadId}`;
}

export function readGoals(
  db: Database,
  workspaceId: number,
  leadId: string,
  choice: GoalChoice,
): Promise<BacklogGoal[]> {
  const where = sql`workspace_id = ${workspaceId} and ${conditionOf(choice, leadId)} and ${givenUnder(workspaceId, leadId)}`;
  return describeGoals(db, sql`select * from goals where ${where}`);
}

/** The held goals that wait for this key, however indirectly, in any repository. */
export function readDependents(db: Database, workspaceId: number, leadId: string, key: string): Promise<BacklogGoal[]> {
  const held = sql`workspace_id = ${workspaceId} and state = 'held'`;
  return describeGoals(
    db,
    sql`
      with recursive reached (run_id, key) as (
        select null::text collate "C", ${key}::text collate "C"
        union
        select next.* from reached, lateral (
          select run_id, key from goals where ${held} and needs @> array[reached.key collate "default"] offset 0
        ) next
      )
      select goal.* from reached, lateral (
        select * from goals where workspace_id = ${workspaceId} and run_id = reached.run_id limit 1
      ) goal where ${givenUnder(workspaceId, leadId)}`,
  );
}

/** What may have ended a held goal's wait. */
export interface Changes {
  keys: string[];
  /** Goals that are new. */
  runIds: string[];
  /** Some work may have landed. */
  landing: boolean;
}

/** The held goals of the whole workspace, or those of them that these changes bear on. */
export function readHeldGoals(db: Database, workspaceId: number, changes?: Changes): Promise<BacklogGoal[]> {
  const held = sql`select * from goals where workspace_id = ${workspaceId} and state = 'held'`;
  if (!changes) return describeGoals(db, held);
  const { keys, runIds, landing } = changes;
  const parts = [
    keys.length > 0 && sql`${held} and needs && ${keys}::text[]`,
    runIds.length > 0 && sql`${held} and run_id = any (${runIds})`,
    landing && sql`${held} and after_landed`,
  ].filter((part) => part !== false);
  return parts.length > 0 ? describeGoals(db, sql.join(parts, sql` union `)) : Promise.resolve([]);
}

export async function countWaitingGoals(db: Database, workspaceId: number): Promise<number> {
  const { rows } = await sql<{ count: number }>`
    select count(*) from goals where workspace_id = ${workspaceId} and ${IS_WAITING}`.execute(db);
  return rows[0]?.count ?? 0;
}

export async function readNewestKeys(
  db: Database,
  workspaceId: number,
  leadId: string,
  most: number,
): Promise<string[]> {
  const { rows } = await sql<{ key: string }>`
    select key from goals where workspace_id = ${workspaceId} and ${IS_WAITING} and key is not null
      and ${givenUnder(workspaceId, leadId)}
    order by position desc limit ${most}`.execute(db);
  return rows.map(({ key }) => key);
}
