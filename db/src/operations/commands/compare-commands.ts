import { sql } from 'kysely';
import { COMMAND_TABLES, type CommandReplay, type CommandTable, withCommandReplay } from './replay-commands.ts';

type Row = Record<string, unknown>;

/** A row of a command table that is not what the log gives. `null` stands for no row. */
export interface CommandDifference {
  table: CommandTable;
  instanceId: string;
  /** What tells the row from the agent's others in that table, if it can have several. */
  rowId: string | null;
  live: Row | null;
  replayed: Row | null;
}

export function differingCommands(
  { connection, schema, catchUp }: CommandReplay,
  workspaceId: number,
): Promise<CommandDifference[]> {
  return connection
    .transaction()
    .setIsolationLevel('repeatable read')
    .execute(async (snapshot) => {
      await catchUp(snapshot);
      const compared = Object.entries(COMMAND_TABLES).map(
        ([table, key]) => sql`
          select ${sql.lit(table)} as table, instance_id as "instanceId",
            ${sql.raw(key[1] ?? 'null')}::text as "rowId", live.row as live, replayed.row as replayed
          from (select *, to_jsonb(t) as row from ${sql.id(schema, table)} t where workspace_id = ${workspaceId}) live
          full join (select *, to_jsonb(t) as row from ${sql.id('pg_temp', table)} t) replayed using (${sql.raw(key.join())})
          where live.row is distinct from replayed.row`,
      );
      const { rows } = await sql<CommandDifference>`${sql.join(compared, sql` union all `)}`.execute(snapshot);
      return rows;
    });
}

export function compareCommands(url: string, workspaceId: number): Promise<CommandDifference[]> {
  return withCommandReplay(url, workspaceId, (replay) => differingCommands(replay, workspaceId));
}
