import { type AgentConfig, type Direction, inheritFrom, type Settings, settingsInForce } from '@muster/domain';
import { type RawBuilder, sql } from 'kysely';
import type { Database } from '../connection/open-database.ts';

/** One agent on the way from an agent to the top of the graph. */
export interface Link {
  instanceId: string;
  name: string;
  config: AgentConfig;
  direction: Direction | null;
}

/** An expression for the `Link`s of an agent and then of its supervisors, nearest first. It is null for no agent. */
export function chainOf(workspaceId: number, instanceId: string): RawBuilder<Link[]> {
  return sql`(
    with recursive chain as (
      select instance_id, name, supervisor_id, config, direction_at, 0 as level
      from agents where workspace_id = ${workspaceId} and instance_id = ${instanceId}
      union all
      select above.*, level + 1 from chain, lateral (
        select instance_id, name, supervisor_id, config, direction_at
        from agents where workspace_id = ${workspaceId} and instance_id = chain.supervisor_id limit 1
      ) above
    )
    select json_agg(json_build_object('instanceId', instance_id, 'name', name, 'config', config, 'direction',
      (select data from events where workspace_id = ${workspaceId} and position = direction_at)) order by level)
    from chain)`;
}

export async function readChain(db: Database, workspaceId: number, instanceId: string): Promise<Link[]> {
  const { rows } = await sql<{ chain: Link[] | null }>`select ${chainOf(workspaceId, instanceId)} as chain`.execute(db);
  return rows[0]?.chain ?? [];
}

/** What the first of these agents hands down to its direct reports. */
export const handedDownBy = (chain: Link[]): ReturnType<typeof inheritFrom> =>
  inheritFrom(chain.map(({ config, direction }) => ({ team: config.team, direction: direction ?? undefined })));

/** The settings in force for the first of these agents. */
export const settingsOf = ([agent, ...above]: Link[]): Settings =>
  settingsInForce(agent?.config ?? {}, handedDownBy(above));
