import { type Holdings, NO_PRESENCE, type Presence, typesWhere } from '@muster/domain';
import { type RawBuilder, sql } from 'kysely';
import type { Database } from '../connection/open-database.ts';
import { eventsAfter } from '../log/events-after.ts';
import { withLeadsUnder } from '../roster/subtree.ts';
import { HOLDINGS_SECTION } from '../tables.ts';
import { inScope, type Scope } from './scope.ts';

/** The holdings of the agents behind this many events cost less than the query that would fetch those that differ. */
const FEW_CHANGES = 25;

const REGROUPING = typesWhere(({ effects }) => 'place' in effects || 'close' in effects);

export interface TeamRow<Pulse> {
  instanceId: string;
  name: string;
  supervisorId: string | null;
  seq: number;
  pulse: Pulse | null;
  /** Null where they were not read. */
  holdings: Holdings | null;
  presence: Presence;
}

/** Presence is left out for an agent that has none. */
type PackedRow<Pulse> = [
  instanceId: string,
  name: string,
  supervisorId: string | null,
  seq: number,
  pulse: Pulse | null,
  holdings: Holdings | null,
  seenAt?: number,
  heartbeatAt?: number,
  everySeconds?: number,
];

function unpackRow<Pulse>(packed: PackedRow<Pulse>): TeamRow<Pulse> {
  const [instanceId, name, supervisorId, seq, pulse, holdings, seenAt, heartbeatAt = 0, everySeconds = 0] = packed;
  const presence = seenAt === undefined ? NO_PRESENCE : { seenAt, heartbeatAt, everySeconds };
  return { instanceId, name, supervisorId, seq, pulse, holdings, presence };
}

/** One JSON text for all the rows of `members`: parsing it is several times faster than parsing a result row each. */
async function readRows<Pulse>(
  db: Database,
  scope: Scope,
  members: RawBuilder<unknown>,
  withHoldings = false,
): Promise<TeamRow<Pulse>[]> {
  const holdings = withHoldings
    ? sql`(select state from sections where ${inScope(scope)} and instance_id = member.instance_id and section = ${HOLDINGS_SECTION})`
    : sql`null`;
  const { rows } = await sql<{ team: string | null }>`
    select string_agg(concat(
      '[', to_json(member.instance_id), ',', to_json(name), ',', coalesce(to_json(supervisor_id), 'null'), ',', seq, ',',
      coalesce((select pulse from summaries where ${inScope(scope)} and instance_id = member.instance_id), 'null'), ',',
      coalesce(${holdings}, 'null'),
      (select concat(',', seen_at, ',', heartbeat_at, ',', every_seconds) from presence
       where workspace_id = ${scope.workspaceId} and instance_id = member.instance_id),
      ']'), ',') as team
    from (${members}) member`.execute(db);
  return (JSON.parse(`[${rows[0]?.team ?? ''}]`) as PackedRow<Pulse>[]).map(unpackRow);
}

/** The narrow rows of a Lead's open subordinates, at any depth. */
export function readTeam<Pulse>(db: Database, scope: Scope, leadId: string): Promise<TeamRow<Pulse>[]> {
  const members = sql`
    ${withLeadsUnder(scope.workspaceId, leadId)}
    select below.* from leads, lateral (
      select instance_id, name, supervisor_id, seq from agents
      where workspace_id = ${scope.workspaceId} and supervisor_id = lead_id and closed = false offset 0
    ) below`;
  return readRows(db, scope, members);
}

/**
 * The narrow rows of those open subordinates that have an event after a position, or `undefined` where an agent of
 * the workspace was registered, changed or closed since then.
 */
export async function readTeamChanges<Pulse>(
  db: Database,
  scope: Scope & { head: number },
  leadId: string,
  after: number,
): Promise<TeamRow<Pulse>[] | undefined> {
  const members = sql`
    ${withLeadsUnder(scope.workspaceId, leadId)}
    select changed.* from unnest(array(select distinct instance_id from ${eventsAfter(scope.workspaceId, after)})) as id,
      lateral (select * from agents where workspace_id = ${scope.workspaceId} and instance_id = id collate "C" limit 1) changed
    where not closed and supervisor_id in (select lead_id from leads)`;
  const [regrouping, changed] = await Promise.all([
    sql`select from ${eventsAfter(scope.workspaceId, after, REGROUPING)} limit 1`.execute(db),
    readRows<Pulse>(db, scope, members, scope.head - after <= FEW_CHANGES),
  ]);
  return regrouping.rows.length > 0 ? undefined : changed;
}

/** The narrow rows of these agents, open or closed. */
export function readMembers<Pulse>(db: Database, scope: Scope, instanceIds: string[]): Promise<TeamRow<Pulse>[]> {
  return readRows(
    db,
    scope,
    sql`select * from agents where workspace_id = ${scope.workspaceId} and instance_id = any (${instanceIds})`,
  );
}

/** The narrow rows of every open agent of the workspace. */
export function readFleet<Pulse>(db: Database, scope: Scope): Promise<TeamRow<Pulse>[]> {
  return readRows(db, scope, sql`select * from agents where workspace_id = ${scope.workspaceId} and closed = false`);
}
