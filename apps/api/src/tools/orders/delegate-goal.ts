import { newId } from '@muster/db';
import { between, identifier, workItemRef } from '@muster/domain';
import { toJson, warningList, withWarnings } from '@muster/payload';
import { z } from 'zod';
import { agentRef } from '../arguments.ts';
import { defineTool } from '../tool.ts';
import { idempotencyKey, issueOrder, orderText } from './issue-order.ts';

const reply = z.object({ runId: z.string().optional(), instanceId: z.string(), warnings: warningList });

export const delegateGoal = defineTool({
  name: 'delegate_goal',
  description:
    'Give an agent a new piece of work; it queues behind an open run. Name the issue in workItem. Then call orchestration_wait_agents with the runId.',
  input: z.object({
    instanceId: agentRef,
    objective: orderText,
    workItem: workItemRef.optional(),
    maxIterations: between(1, 10_000).optional(),
    batch: identifier.optional().describe('A name for goals to wait for, read or close together'),
    idempotencyKey,
  }),
  reply,
  effect: 'orders',
  async run({ instanceId: wanted, ...goal }, call) {
    const { runId, instanceId, warnings } = await issueOrder(call, wanted, {
      kind: 'goal',
      runId: newId('run'),
      ...goal,
    });
    return toJson(reply, withWarnings({ runId, instanceId }, warnings));
  },
});
