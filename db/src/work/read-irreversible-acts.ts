import { type EventType, factKey, type PilotData } from '@muster/domain';
import { sql } from 'kysely';
import type { Database } from '../connection/open-database.ts';
import { milliseconds } from '../log/milliseconds.ts';
import { inScope, type Scope } from '../views/scope.ts';
import { filedAfter } from './filed-after.ts';

const ACKNOWLEDGING: EventType[] = ['acts.acknowledged'];

export interface IrreversibleAct {
  position: number;
  instanceId: string;
  at: number;
  data: PilotData<'act.recorded'>;
  violation: boolean;
  /** The id of who acknowledged it, and that agent's name if it is one. */
  acknowledgedBy: string | null;
  acknowledgerName: string | null;
}

/** These agents' irreversible acts since a position: how many, and the newest `limit` before `before`. */
export async function readIrreversibleActs(
  db: Database,
  scope: Scope & { checkpoint: number },
  instanceIds: string[],
  { after, before, limit }: { after: number; before: number; limit: number },
): Promise<{ total: number; acts: IrreversibleAct[] }> {
  // A fact holds running totals, so an act is what its totals add to those before it.
  const { rows } = await sql<{ total: number; acts: IrreversibleAct[] }>`
    with acts as materialized (
      select id, (own->>'position')::bigint as position,
        (own->>'violations')::int > coalesce((earlier->>'violations')::int, 0) as violation
      from ${filedAfter(scope, 'act', instanceIds, after)}, lateral (
        select value::json as own, (
          select value::json from facts
          where ${inScope(scope)} and instance_id = id collate "C" and key > ${factKey('act', '')} and key < fact.key
          order by key desc limit 1
        ) as earlier offset 0
      ) totals
      where (own->>'irreversible')::int > coalesce((earlier->>'irreversible')::int, 0)
    )
    select (select count(*) from acts) as total, array(
      select json_build_object('position', act.position, 'instanceId', act.id, 'at', event.at, 'data', event.data,
        'violation', violation, 'acknowledgedBy', by,
        'acknowledgerName', (select name from agents where workspace_id = ${scope.workspaceId} and instance_id = by collate "C"))
      from (select * from acts where position < ${before} order by position desc limit ${limit}) act
      cross join lateral (
        select ${milliseconds('at')} as at, data from events where workspace_id = ${scope.workspaceId} and position = act.position limit 1
      ) event
      left join lateral (
        select data->>'by' as by from events
        where workspace_id = ${scope.workspaceId} and instance_id = act.id collate "C"
          and position > act.position and position <= ${scope.checkpoint}
          and type = any (${ACKNOWLEDGING}) and (data->>'through')::bigint >= act.position
        order by position limit 1
      ) acknowledgement on true
      order by act.position desc
    ) as acts`.execute(db);
  return rows[0] ?? { total: 0, acts: [] };
}
