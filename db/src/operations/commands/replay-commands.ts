import { sql } from 'kysely';
import { type Database, openDatabase } from '../../connection/open-database.ts';
import { readProgress } from '../../views/read-progress.ts';

/** The tables that commands decide on, each with its key within a workspace. */
export const COMMAND_TABLES = { agents: ['instance_id'], orders: ['instance_id', 'order_id'] } as const;
export type CommandTable = keyof typeof COMMAND_TABLES;

const STEP_EVENTS = 20_000;

export async function applyToCommands(db: Database, workspaceId: number, after: number, upTo: number): Promise<void> {
  await sql`select apply_to_commands(${workspaceId}, ${after}, ${upTo})`.execute(db);
}

export interface CommandReplay {
  /** The one connection on which the replayed tables exist, in `pg_temp`. */
  connection: Database;
  /** The schema of the real tables. */
  schema: string;
  /** Brings the replay level with the log as this transaction sees it. */
  catchUp(transaction: Database): Promise<void>;
}

/**
 * Replays the roster and the orders into temporary tables that hide the real ones, so the function that every append
 * runs fills them. They would swallow an append, which is why the connection is never shared.
 */
export async function withCommandReplay<Result>(
  url: string,
  workspaceId: number,
  use: (replay: CommandReplay) => Promise<Result>,
): Promise<Result> {
  const db = openDatabase(url, { poolSize: 1 });
  let position = 0;
  async function catchUp(connection: Database): Promise<void> {
    const { head } = await readProgress(connection, workspaceId);
    while (position < head) {
      const upTo = Math.min(head, position + STEP_EVENTS);
      await applyToCommands(connection, workspaceId, position, upTo);
      position = upTo;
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
