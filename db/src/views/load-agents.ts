import { type AgentState, amend, INITIAL_STATE } from '@muster/domain';
import { sql } from 'kysely';
import type { Database } from '../connection/open-database.ts';
import { HOLDINGS_SECTION } from '../tables.ts';
import { inScope, type Scope } from './scope.ts';

export interface StoredAgent {
  state: AgentState;
  pulse: string;
  card: string;
}

/** A section that was never written is as it began. */
export const parseState = (stored: string): AgentState => amend(INITIAL_STATE, JSON.parse(stored));

/** The projected state of each of these agents that has any. */
export async function loadAgents(db: Database, scope: Scope, instanceIds: string[]): Promise<Map<string, StoredAgent>> {
  if (instanceIds.length === 0) return new Map();
  const { rows } = await sql<{ id: string; pulse: string; card: string; state: string }>`
    select id, pulse, card, '{"core":' || core || coalesce((
      select string_agg(',"' || section || '":' || state, '') from sections
      where ${inScope(scope)} and instance_id = id collate "C" and section <> ${HOLDINGS_SECTION}
    ), '') || '}' as state
    from unnest(${instanceIds}::text[]) as id,
      lateral (select pulse, card, core from summaries where ${inScope(scope)} and instance_id = id collate "C" limit 1) summary`.execute(
    db,
  );
  return new Map(rows.map(({ id, pulse, card, state }) => [id, { pulse, card, state: parseState(state) }]));
}
