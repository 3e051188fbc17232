import { type AgentState, identifier, lastBegun, Refusal, type Run } from '@muster/domain';
import { toJson, warningList, withWarnings } from '@muster/payload';
import { z } from 'zod';
import { agentRef } from '../arguments.ts';
import { runNotFound } from '../find-runs.ts';
import { defineTool, type ToolCall } from '../tool.ts';
import { queuedGoals } from './calling-off.ts';
import { idempotencyKey, issueOrder, orderTarget, orderText } from './issue-order.ts';
import { presentRun, readPresent } from './present-state.ts';

const reply = z.object({ orderId: z.string(), warnings: warningList });

interface Address {
  runId?: string;
  conversationId?: string;
}

/** The open run, else the last. But where each goal has a conversation of its own, one about to begin is meant. */
function presentRunId({ core, runs, connectivity }: AgentState): string | undefined {
  const last = lastBegun(runs.recent);
  const staysWithLast = core.open || last?.outcome === 'needs_human' || connectivity.conversationId !== undefined;
  return staysWithLast ? last?.runId : (queuedGoals(core)[0] ?? last?.runId);
}

/** A goal that has not begun will be taken by the conversation that is seated. */
const addressOf = ({ outline: { runId }, conversationId, state }: Run, seated: string | undefined): Address => ({
  runId,
  conversationId: state === 'queued' ? seated : conversationId,
});

const isOfSeatHolder = (run: Run, seated: string | undefined): boolean =>
  run.heldSeat ? run.conversationId === seated : seated === undefined;

/** Binds a prompt to the conversation of a run, or to the one that holds the seat now. */
function findAddress({ workspace }: ToolCall, instanceId: string, wanted: string | undefined): Promise<Address> {
  return readPresent(workspace, instanceId, async (present, db, scope) => {
    const { state } = present.replay;
    const seated = state.connectivity.conversationId;
    const runId = wanted ?? presentRunId(state);
    const run = runId === undefined ? undefined : await presentRun(present, db, scope, { instanceId, runId });
    if (wanted === undefined)
      return run && isOfSeatHolder(run, seated) ? addressOf(run, seated) : { conversationId: seated };
    if (!run) throw runNotFound(wanted);
    if (run.withdrawnAt !== undefined)
      throw new Refusal('run_not_found', 'runId is a goal that was cancelled before it began; call delegate_goal.');
    return addressOf(run, seated);
  });
}

export const sendPrompt = defineTool({
  name: 'orchestration_send_prompt',
  description:
    "Answer an agent's question, or steer or follow up its work, in the same conversation. For new work, call delegate_goal.",
  input: z.object({
    instanceId: agentRef,
    prompt: orderText,
    runId: identifier.optional().describe('An earlier run to answer or follow up'),
    idempotencyKey,
  }),
  reply,
  effect: 'orders',
  async run({ instanceId: wanted, prompt, runId, ...rest }, call) {
    const { instanceId } = await orderTarget(call.workspace.db, call, wanted);
    const address = await findAddress(call, instanceId, runId);
    const { orderId, warnings } = await issueOrder(call, instanceId, {
      kind: 'prompt',
      text: prompt,
      ...address,
      ...rest,
    });
    return toJson(reply, withWarnings({ orderId }, warnings));
  },
});
