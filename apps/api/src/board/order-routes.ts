import { findAgent } from '@muster/db';
import { count, identifier, OWNER, Refusal } from '@muster/domain';
import type { FastifyInstance } from 'fastify';
import { z } from 'zod';
import { agentNotFound } from '../access/access.ts';
import { allow } from '../access/allow.ts';
import type { ApiContext } from '../context.ts';
import { bodyOf, untilGone } from '../http/route.ts';
import { callTool } from '../tools/call-tool.ts';
import { readPresent } from '../tools/orders/present-state.ts';
import type { Workspace } from '../workspace/workspaces.ts';
import { questionOf } from './question.ts';
import type { OwnerOrder } from './replies.ts';

const forAgent = z.object({ instanceId: identifier });
const typed = forAgent.extend({ key: identifier, text: z.string() });
const ownerOrder: z.ZodType<OwnerOrder> = z.discriminatedUnion('action', [
  typed.extend({ action: z.literal('prompt'), askedAt: count.optional() }),
  typed.extend({ action: z.literal('goal'), item: z.string().optional() }),
  forAgent.extend({ action: z.literal('stop'), runId: identifier }),
  forAgent.extend({ action: z.literal('withdraw'), orderId: identifier }),
  forAgent.extend({ action: z.literal('acknowledge'), upTo: count }),
]);

/** An answer is for one question, and must not reach the agent as the answer to the next. */
async function runThatAsked(workspace: Workspace, instanceId: string, askedAt: number): Promise<string | undefined> {
  const question = await readPresent(workspace, instanceId, async ({ replay }) => questionOf(replay.state));
  if (question?.askedAt === askedAt) return question.runId;
  throw new Refusal('question_closed', 'The agent has moved on from that question, so this was not sent.');
}

/** An item as a person types it: `300`, `#300` or the address of an issue. */
function itemOf(typedItem: string): { key: string; url?: string } {
  const issue = /^https?:\/\/\S+\/(?:issues|pull|merge_requests)\/(\d+)/.exec(typedItem)?.[1];
  return issue ? { key: `#${issue}`, url: typedItem } : { key: typedItem.replace(/^#?\s*(\d+)$/, '#$1') };
}

async function toolCallFor(workspace: Workspace, order: OwnerOrder): Promise<[tool: string, args: object]> {
  switch (order.action) {
    case 'prompt': {
      const { instanceId, askedAt, text, key } = order;
      const runId = askedAt === undefined ? undefined : await runThatAsked(workspace, instanceId, askedAt);
      return ['orchestration_send_prompt', { prompt: text, runId, idempotencyKey: key }];
    }
    case 'goal': {
      const item = order.item?.trim();
      return [
        'delegate_goal',
        { objective: order.text, workItem: item ? itemOf(item) : undefined, idempotencyKey: order.key },
      ];
    }
    case 'stop':
      return ['stop_work', { runId: order.runId }];
    case 'withdraw':
      return ['stop_work', { orderId: order.orderId }];
    case 'acknowledge':
      return ['acknowledge_acts', { upTo: order.upTo }];
  }
}

/** The owner's orders go through a Lead's own tools, in the owner's name, so they reach an agent that has no Lead. */
export function addOrderRoutes(app: FastifyInstance, context: ApiContext): void {
  const { resultCeiling, closing } = context;
  app.post(
    '/v1/board/orders',
    { schema: { hide: true }, onRequest: allow(context, ['ops']) },
    async (request, reply) => {
      const { workspace, log } = request;
      const order = bodyOf(request, ownerOrder);
      const { instanceId } = order;
      const agent = await findAgent(workspace.db, workspace.id, instanceId);
      if (!agent) throw agentNotFound('instanceId', instanceId);
      if (agent.closed && order.action !== 'acknowledge') throw new Refusal('agent_closed', 'The agent is closed.');
      const [tool, args] = await toolCallFor(workspace, order);
      const caller = { workspace, leadId: OWNER, resultCeiling, log, signal: untilGone(reply, closing) };
      const { success, content } = await callTool(tool, { ...args, instanceId }, caller);
      const result = JSON.parse(content);
      if (!success) throw new Refusal(result.error, result.message);
      return result;
    },
  );
}
