import { sql } from 'kysely';
import type { Database } from '../../connection/open-database.ts';
import { withLogLocked } from '../../log/lock-log.ts';
import { differingCommands } from './compare-commands.ts';
import { COMMAND_TABLES, withCommandReplay } from './replay-commands.ts';

/** Makes the roster and the orders what the log gives. Appends wait only while the wrong rows, which it counts, are replaced. */
export function rebuildCommands(url: string, workspaceId: number, statementTimeoutMs?: number): Promise<number> {
  return withCommandReplay(
    url,
    workspaceId,
    async (replay) => {
      const differences = await differingCommands(replay, workspaceId);
      if (differences.length === 0) return 0;
      const instanceIds = [...new Set(differences.map(({ instanceId }) => instanceId))];
      const agents = sql`workspace_id = ${workspaceId} and instance_id = any (${instanceIds})`;
      await withLogLocked(replay.connection, workspaceId, async (locked) => {
        await replay.catchUp(locked);
        for (const table of Object.keys(COMMAND_TABLES)) {
          const live = sql.id(replay.schema, table);
          await sql`delete from ${live} where ${agents}`.execute(locked);
          await sql`insert into ${live} select * from ${sql.id('pg_temp', table)} where ${agents}`.execute(locked);
        }
      });
      return differences.length;
    },
    statementTimeoutMs,
  );
}

/** Rebuilds them for each workspace that a migration has marked. Where it is cut short, the next call goes on. */
export async function rebuildOutdatedCommands(db: Database, url: string): Promise<void> {
  for (const { id } of await db.selectFrom('workspaces').select('id').where('commands_outdated', '=', true).execute()) {
    await rebuildCommands(url, id, 0);
    await db.updateTable('workspaces').set({ commands_outdated: false }).where('id', '=', id).execute();
  }
}
