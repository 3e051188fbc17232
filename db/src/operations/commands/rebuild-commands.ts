import { sql } from 'kysely';
import { withLogLocked } from '../../log/lock-log.ts';
import { differingCommands } from './compare-commands.ts';
import { COMMAND_TABLES, withCommandReplay } from './replay-commands.ts';

/** Makes the roster and the orders what the log gives. Appends wait only while the wrong rows, which it counts, are replaced. */
export function rebuildCommands(url: string, workspaceId: number): Promise<number> {
  return withCommandReplay(url, workspaceId, async (replay) => {
    const differences = await differingCommands(replay, workspaceId);
    if (differences.length === 0) return 0;
    const agents = sql`workspace_id = ${workspaceId} and instance_id = any (${differences.map(({ instanceId }) => instanceId)})`;
    await withLogLocked(replay.connection, workspaceId, async (locked) => {
      await replay.catchUp(locked);
      for (const table of Object.keys(COMMAND_TABLES)) {
        const live = sql.id(replay.schema, table);
        await sql`delete from ${live} where ${agents}`.execute(locked);
        await sql`insert into ${live} select * from ${sql.id('pg_temp', table)} where ${agents}`.execute(locked);
      }
    });
    return differences.length;
  });
}
