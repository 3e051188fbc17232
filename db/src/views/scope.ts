import { type RawBuilder, sql } from 'kysely';

/** One generation of one workspace's view rows. */
export interface Scope {
  workspaceId: number;
  generation: number;
}

export const inScope = ({ workspaceId, generation }: Scope): RawBuilder<boolean> =>
  sql`workspace_id = ${workspaceId} and generation = ${generation}`;
