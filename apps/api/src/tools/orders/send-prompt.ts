import { toJson, warningList, withWarnings } from '@muster/payload';
import { z } from 'zod';
import { agentRef } from '../arguments.ts';
import { defineTool } from '../tool.ts';
import { idempotencyKey, issueOrder, orderText } from './issue-order.ts';

const reply = z.object({ orderId: z.string(), warnings: warningList });

export const sendPrompt = defineTool({
  name: 'orchestration_send_prompt',
  description:
    "Answer an agent's question, or steer or follow up its work, in the same conversation. For new work, call delegate_goal.",
  input: z.object({ instanceId: agentRef, prompt: orderText, idempotencyKey }),
  reply,
  effect: 'orders',
  async run({ instanceId, prompt, ...rest }, call) {
    const { orderId, warnings } = await issueOrder(call, instanceId, { kind: 'prompt', text: prompt, ...rest });
    return toJson(reply, withWarnings({ orderId }, warnings));
  },
});
