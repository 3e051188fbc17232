import { readInbox } from '@muster/db';
import { agentConfig, type Inbox, identifier, workItemRef } from '@muster/domain';
import type { FastifyInstance } from 'fastify';
import { z } from 'zod';
import { allow } from '../access/allow.ts';
import type { ApiContext } from '../context.ts';
import { addRoute, queryOf, untilGone } from '../http/route.ts';
import type { Workspace } from '../workspace/workspaces.ts';

/** A longer wait is ended early with no orders: proxies cut requests that stay silent. */
export const LONGEST_POLL_MS = 60_000;

const poll = z.object({
  waitMs: z.coerce.number().min(0).default(0),
  conversationId: identifier.optional().describe('Leaves out the prompts for any other conversation'),
});
const order = z.object({
  orderId: z.string(),
  kind: z.enum(['goal', 'prompt', 'stop']),
  runId: z.string().optional(),
  continues: z.string().optional().describe('The run that a prompt follows up'),
  conversationId: z.string().optional().describe('The only conversation that may be given this prompt'),
  objective: z.string().optional(),
  workItem: workItemRef.optional(),
  maxIterations: z.int().optional(),
  text: z.string().optional(),
});

async function awaitOrders(
  workspace: Workspace,
  instanceId: string,
  { waitMs, conversationId }: z.infer<typeof poll>,
  gone: AbortSignal,
): Promise<Inbox> {
  const deadline = Date.now() + Math.min(LONGEST_POLL_MS, waitMs);
  for (;;) {
    const { head, ...inbox } = await readInbox(workspace.db, workspace.id, instanceId);
    if (conversationId !== undefined)
      inbox.orders = inbox.orders.filter((each) => (each.conversationId ?? conversationId) === conversationId);
    if (inbox.orders.length > 0 || Date.now() >= deadline) return inbox;
    await workspace.wakes.next([instanceId], head, deadline - Date.now(), gone);
    if (gone.aborted) return inbox;
  }
}

export function addInboxRoutes(app: FastifyInstance, context: ApiContext): void {
  addRoute(app, 'GET /v1/instances/:id/inbox', {
    id: 'readInbox',
    summary: 'Read the orders not yet accepted, oldest first, waiting up to waitMs for one.',
    querystring: poll,
    replies: { 200: z.object({ orders: z.array(order), config: agentConfig }) },
    onRequest: allow(context, 'pilot'),
    async handle(request, reply) {
      const { workspace, params } = request;
      const query = queryOf(request, poll);
      await workspace.presence.submit({ instanceId: params.id });
      return awaitOrders(workspace, params.id, query, untilGone(reply, context.closing));
    },
  });
}
