import { newId } from '@muster/db';
import {
  between,
  identifier,
  LIMITS,
  namedRepo,
  type QueuedGoal,
  Refusal,
  shortName,
  takesGoalsOf,
  typedKey,
  workItemRef,
} from '@muster/domain';
import { toJson, warningList, withWarnings } from '@muster/payload';
import { z } from 'zod';
import { agentRef } from '../arguments.ts';
import { defineTool, type ToolCall } from '../tool.ts';
import { goalWarnings } from './goal-warnings.ts';
import { idempotencyKey, issueOrder, orderTarget, orderText, REPEATED } from './issue-order.ts';
import { readPresent } from './present-state.ts';
import { queueGoal } from './queue-goal.ts';

const input = z.object({
  instanceId: agentRef.optional(),
  repo: shortName.optional().describe('Without instanceId: for any free Pilot in it'),
  objective: orderText,
  workItem: workItemRef.optional(),
  after: z.array(workItemRef.shape.key).max(LIMITS.itemsAwaited).optional().describe('Item keys to be done first'),
  afterLanded: z.boolean().optional().describe('They must have landed'),
  maxIterations: between(1, 10_000).optional(),
  batch: identifier.optional().describe('A name for goals to wait for, read or close together'),
  idempotencyKey,
});

const reply = z.object({ runId: z.string().optional(), instanceId: z.string().optional(), warnings: warningList });

/** A Lead may paste a repository's address. */
const repoOf = (typed: string): string =>
  typed
    .trim()
    .replace(/^(?:[a-z+]+:\/\/[^/]+\/|[^/@]+@[^/:]+:)/i, '')
    .replace(/(?:\.git)?\/?$/, '');

/** Whom the goal is for, and the repository that its keys are in. */
async function addressOf(call: ToolCall, args: z.infer<typeof input>): Promise<Pick<QueuedGoal, 'for' | 'repo'>> {
  const named = args.workItem && namedRepo(args.workItem);
  const repo = (args.repo && repoOf(args.repo)) || named;
  if (args.instanceId === undefined) {
    if (repo) return { repo };
    const remedy = 'send instanceId for one agent, or repo for any free Pilot in that repository';
    throw new Refusal('invalid_field', `instanceId is missing; ${remedy}.`, { field: 'instanceId' });
  }
  const { instanceId } = await orderTarget(call.workspace.db, call, args.instanceId);
  if (repo || !(args.workItem || args.after)) return { for: instanceId, repo };
  const own = await readPresent(call.workspace, instanceId, async ({ replay }) => takesGoalsOf(replay.state));
  return { for: instanceId, repo: own || undefined };
}

export const delegateGoal = defineTool({
  name: 'delegate_goal',
  description:
    'Give new work to an agent, behind its open run, or to the backlog of a repo. Name the issue in workItem. Then call orchestration_wait_agents.',
  input,
  reply,
  effect: 'orders',
  async run(args, call) {
    const { instanceId: _, repo: __, after = [], afterLanded, ...terms } = args;
    const { for: instanceId, repo } = await addressOf(call, args);
    const needs = after.length > 0 ? [...new Set(after.map(typedKey))] : undefined;
    if (afterLanded && !needs)
      throw new Refusal('invalid_field', 'after is missing; afterLanded needs the keys of the items.', {
        field: 'after',
      });
    const goal = { ...terms, runId: newId('run'), repo };
    const advice = await goalWarnings(call, { ...goal, for: instanceId, needs });
    const { runId, warnings } =
      instanceId !== undefined && !needs
        ? await issueOrder({ ...call, warnings: [] }, instanceId, { kind: 'goal', ...goal })
        : await queueGoal(call, { ...goal, for: instanceId, needs, afterLanded });
    const all = [...call.warnings, ...warnings, ...(warnings.includes(REPEATED) ? [] : advice)];
    return toJson(reply, withWarnings({ runId, instanceId }, all));
  },
});
