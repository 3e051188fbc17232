import type { Inbox, ServerData } from '@muster/domain';
import { sql } from 'kysely';
import { anyGoalWaits } from '../backlog/ready-goals.ts';
import type { Database } from '../connection/open-database.ts';
import { chainOf, type Link, settingsOf } from '../rules/read-chain.ts';

interface Row {
  head: number;
  goalsWait: boolean;
  chain: Link[];
  issued: ServerData<'order.issued'>[];
}

/** The orders that wait for an agent, oldest first, and the position of the log that they were read at. */
export async function readInbox(
  db: Database,
  workspaceId: number,
  instanceId: string,
): Promise<Inbox & { head: number; goalsWait: boolean }> {
  const { rows } = await sql<Row>`
    select (select position from log_heads where workspace_id = ${workspaceId}) as head,
      ${anyGoalWaits(workspaceId)} as "goalsWait", ${chainOf(workspaceId, instanceId)} as chain, array(
      select (select data from events where workspace_id = ${workspaceId} and position = orders.position)
      from orders where workspace_id = ${workspaceId} and instance_id = ${instanceId} and pending
      order by position
    ) as issued`.execute(db);
  const { head, goalsWait, chain, issued } = rows[0] as Row;
  const orders = issued.map(
    ({ orderId, kind, runId, conversationId, objective, workItem, maxIterations, ...rest }) => ({
      orderId,
      kind,
      // A Pilot may start its run under an order's `runId`, so a prompt has none.
      ...(kind === 'prompt' ? { continues: runId } : { runId }),
      conversationId,
      objective,
      workItem,
      maxIterations,
      text: rest.text,
      briefing: rest.briefing,
      handover: rest.handover,
      after: rest.after,
    }),
  );
  return { head, goalsWait, config: settingsOf(chain), orders };
}
