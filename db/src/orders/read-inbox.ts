import type { AgentConfig, Inbox, ServerData } from '@muster/domain';
import { sql } from 'kysely';
import type { Database } from '../connection/open-database.ts';

interface Row {
  head: number;
  config: AgentConfig;
  issued: ServerData<'order.issued'>[];
}

/** The orders that wait for an agent, oldest first, and the position of the log that they were read at. */
export async function readInbox(
  db: Database,
  workspaceId: number,
  instanceId: string,
): Promise<Inbox & { head: number }> {
  const { rows } = await sql<Row>`
    select (select position from log_heads where workspace_id = ${workspaceId}) as head, config, array(
      select (select data from events where workspace_id = ${workspaceId} and position = orders.position)
      from orders where workspace_id = ${workspaceId} and instance_id = ${instanceId} and pending
      order by position
    ) as issued
    from agents where workspace_id = ${workspaceId} and instance_id = ${instanceId}`.execute(db);
  const { head, config, issued } = rows[0] as Row;
  const orders = issued.map(({ orderId, kind, runId, conversationId, objective, workItem, maxIterations, text }) => ({
    orderId,
    kind,
    // A Pilot may start its run under an order's `runId`, so a prompt has none.
    ...(kind === 'prompt' ? { continues: runId, conversationId } : { runId }),
    objective,
    workItem,
    maxIterations,
    text,
  }));
  return { head, config, orders };
}
