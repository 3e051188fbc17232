import { hasEffects, typesWhere } from '@muster/domain';
import { sql } from 'kysely';
import { type Database, openDatabase } from '../../connection/open-database.ts';
import { applyEffects, effectsOfStored } from '../../log/apply-effects.ts';
import { readEvents } from '../../log/read-events.ts';
import { readProgress } from '../../views/read-progress.ts';

/** The tables that effects write, each with its key within a workspace. */
export const COMMAND_TABLES = {
  agents: ['instance_id'],
  orders: ['instance_id', 'order_id'],
  runs: ['instance_id', 'run_id'],
  goals: ['instance_id', 'run_id'],
  placements: ['instance_id', 'position'],
} as const;
export type CommandTable = keyof typeof COMMAND_TABLES;

const STEP_EVENTS = 5000;
const TYPES_WITH_EFFECTS = typesWhere(hasEffects);

export interface CommandReplay {
  /** The one connection on which the replayed tables exist, in `pg_temp`. */
  connection: Database;
  /** The schema of the real tables. */
  schema: string;
  /** Brings the replay level with the log as this transaction sees it. */
  catchUp(transaction: Database): Promise<void>;
}

/**
 * Replays the roster and the orders into temporary tables that hide the real ones, so the effects that every append
 * applies fill them. They would swallow an append, which is why the connection is never shared.
 */
export async function withCommandReplay<Result>(
  url: string,
  workspaceId: number,
  use: (replay: CommandReplay) => Promise<Result>,
  statementTimeoutMs?: number,
): Promise<Result> {
  const db = openDatabase(url, { poolSize: 1, statementTimeoutMs });
  let position = 0;
  async function catchUp(connection: Database): Promise<void> {
    const { head } = await readProgress(connection, workspaceId);
    while (position < head) {
      const upTo = Math.min(head, position + STEP_EVENTS);
      const range = { after: position, upTo, types: TYPES_WITH_EFFECTS, limit: STEP_EVENTS };
      const events = await readEvents(connection, workspaceId, range);
      await applyEffects(connection, workspaceId, effectsOfStored(events));
      position = events.at(-1)?.position ?? upTo;
    }
  }
  try {
    return await db.connection().execute(async (connection) => {
      const { rows } = await sql<{ schema: string }>`select current_schema() as schema`.execute(connection);
      for (const name of Object.keys(COMMAND_TABLES))
        await sql`create temporary table ${sql.id(name)} (like ${sql.id(name)} including all)`.execute(connection);
      await catchUp(connection);
      return use({ connection, schema: (rows[0] as { schema: string }).schema, catchUp });
    });
  } finally {
    await db.destroy();
  }
}
