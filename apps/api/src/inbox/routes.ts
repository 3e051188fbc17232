import { isDeepStrictEqual } from 'node:util';
import { readInbox } from '@muster/db';
import { awaited, handover, type Inbox, identifier, LIMITS, type Order, settings, workItemRef } from '@muster/domain';
import type { FastifyInstance } from 'fastify';
import { z } from 'zod';
import { allow, isPilotOf } from '../access/allow.ts';
import { dispatcherOf } from '../backlog/dispatcher.ts';
import type { ApiContext } from '../context.ts';
import { addRoute, queryOf, untilGone } from '../http/route.ts';
import type { Workspace } from '../workspace/workspaces.ts';
import { forwardPrompts } from './forward-prompts.ts';
import { readSpent, spent } from './spent.ts';

const poll = z.object({
  waitMs: z.coerce.number().min(0).default(0),
  conversationId: identifier.optional().describe('Leaves out the prompts for any other conversation'),
  formerly: identifier.optional().describe('The agent that this conversation was before. Its prompts move here'),
  backlog: z.enum(['true', 'false']).optional().describe('false declines the goals that any Pilot could take'),
  briefing: z.literal('apart').optional().describe("Keeps a goal's briefing out of its objective"),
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
  briefing: z.string().optional().describe('What to tell the model beside the objective'),
  handover: handover.optional(),
  after: z.array(awaited).optional(),
});

async function awaitOrders(
  workspace: Workspace,
  instanceId: string,
  { waitMs, conversationId, backlog }: z.infer<typeof poll>,
  gone: AbortSignal,
): Promise<Inbox> {
  const deadline = Date.now() + Math.min(LIMITS.pollMs, waitMs);
  const dispatcher = dispatcherOf(workspace);
  const taker = { instanceId, waits: waitMs > 0, onlyOwn: backlog === 'false', gone };
  let firstConfig: Inbox['config'] | undefined;
  for (;;) {
    const { head, goalsWait, ...inbox } = await readInbox(workspace.db, workspace.id, instanceId);
    if (goalsWait && (await dispatcher.serve(taker, head))) continue;
    firstConfig ??= inbox.config;
    if (conversationId !== undefined)
      inbox.orders = inbox.orders.filter((each) => (each.conversationId ?? conversationId) === conversationId);
    if (inbox.orders.length > 0 || Date.now() >= deadline || !isDeepStrictEqual(inbox.config, firstConfig))
      return inbox;
    await dispatcher.listen(taker, head, workspace.wakes.next([instanceId], head, deadline - Date.now(), gone));
    if (gone.aborted) return inbox;
  }
}

/** A Pilot that knows nothing of briefings must still be told of a handover. */
const withBriefingInObjective = (order: Order): Order =>
  order.briefing ? { ...order, objective: `${order.objective}\n\n${order.briefing}` } : order;

export function addInboxRoutes(app: FastifyInstance, context: ApiContext): void {
  addRoute(app, 'GET /v1/instances/:id/inbox', {
    id: 'readInbox',
    summary: 'Read the orders not yet accepted, oldest first, waiting up to waitMs for one.',
    querystring: poll,
    replies: { 200: z.object({ orders: z.array(order), config: settings, spent }) },
    onRequest: allow(context, 'pilot'),
    async handle(request, reply) {
      const { workspace, params } = request;
      const query = queryOf(request, poll);
      await workspace.presence.submit({ instanceId: params.id });
      const { conversationId, formerly } = query;
      if (conversationId && formerly && (await isPilotOf(context, request.principal, formerly)))
        await forwardPrompts(workspace, { conversationId, from: formerly, to: params.id });
      const inbox = await awaitOrders(workspace, params.id, query, untilGone(reply, context.closing));
      const orders = query.briefing ? inbox.orders : inbox.orders.map(withBriefingInObjective);
      return { ...inbox, orders, spent: await readSpent(workspace, params.id, inbox) };
    },
  });
}
