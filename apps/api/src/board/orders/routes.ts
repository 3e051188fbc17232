import { count, identifier, OWNER, Refusal } from '@muster/domain';
import type { FastifyInstance } from 'fastify';
import { z } from 'zod';
import { allow } from '../../access/allow.ts';
import type { ApiContext } from '../../context.ts';
import { bodyOf, untilGone } from '../../http/route.ts';
import { callTool } from '../../tools/call-tool.ts';
import type { OwnerOrder } from '../replies.ts';
import { toolCallFor } from './tool-calls.ts';

const forAgent = z.object({ instanceId: identifier });
const typed = { key: identifier, text: z.string() };
const words = z.string().optional();
const ownerOrder: z.ZodType<OwnerOrder> = z.discriminatedUnion('action', [
  forAgent.extend({ action: z.literal('prompt'), ...typed, askedAt: count.optional(), runId: identifier.optional() }),
  forAgent.extend({ action: z.literal('goal'), ...typed, item: words }),
  forAgent.extend({ action: z.literal('stop'), runId: identifier }),
  forAgent.extend({ action: z.literal('withdraw'), orderId: identifier }),
  forAgent.extend({ action: z.literal('acknowledge'), upTo: count }),
  forAgent.extend({ action: z.literal('handOver'), runId: identifier, to: identifier.optional() }),
  z.object({
    action: z.literal('queue'),
    ...typed,
    repo: z.string(),
    item: words,
    after: words,
    afterLanded: z.boolean().optional(),
  }),
  z.object({ action: z.literal('unqueue'), runId: identifier }),
]);

/** The owner's orders go through a Lead's own tools, in the owner's name, so they reach an agent that has no Lead. */
export function addOrderRoutes(app: FastifyInstance, context: ApiContext): void {
  const { resultCeiling, closing } = context;
  app.post(
    '/v1/board/orders',
    { schema: { hide: true }, onRequest: allow(context, ['ops']) },
    async (request, reply) => {
      const { workspace, log } = request;
      const [tool, args] = await toolCallFor(workspace, bodyOf(request, ownerOrder));
      const caller = { workspace, leadId: OWNER, resultCeiling, log, signal: untilGone(reply, closing) };
      const { success, content } = await callTool(tool, args, caller);
      const result = JSON.parse(content);
      if (!success) throw new Refusal(result.error, result.message, { field: result.field });
      return result;
    },
  );
}
