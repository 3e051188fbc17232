import { sql } from 'kysely';
import type { Database } from '../../connection/open-database.ts';
import type { WholeEvent } from '../transfer/read-whole-events.ts';

/** Stores new data and bodies. The hash of the old content goes, since it would let a weak secret be guessed. */
export async function rewriteEvents(erasure: Database, workspaceId: number, events: WholeEvent[]): Promise<void> {
  for (const { position, instanceId, data, body } of events) {
    await sql`
      with rewritten as (
        update messages set body = ${body}, chars = length(${body})
        where workspace_id = ${workspaceId} and instance_id = ${instanceId} and position = ${position}
      )
      update events set data = ${data}, hash = null where workspace_id = ${workspaceId} and position = ${position}`.execute(
      erasure,
    );
  }
}
