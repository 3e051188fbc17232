import { findGoals, pendingOrders, readGoals } from '@muster/db';
import { type AgentState, type Core, identifier, quoted, Refusal, type Run, unansweredQuestions } from '@muster/domain';
import { toJson, warningList, withWarnings } from '@muster/payload';
import { z } from 'zod';
import { agentRef } from '../arguments.ts';
import { runNotFound } from '../find-runs.ts';
import { defineTool, type ToolCall } from '../tool.ts';
import { queuedGoals, stopOrder, withdrawal } from './calling-off.ts';
import { decideOnState } from './decide-on-state.ts';
import { deliveryWarnings } from './delivery.ts';
import { orderTarget } from './issue-order.ts';
import { presentRun } from './present-state.ts';

const reply = z.object({
  state: z.enum(['requested', 'already_requested', 'cancelled', 'withdrawn', 'question_dropped', 'nothing_running']),
  runId: z.string().optional(),
  orderId: z.string().optional(),
  otherRunOpen: z.string().optional(),
  goalsStillQueued: z.int().optional(),
  promptsStillQueued: z.int().optional(),
  warnings: warningList,
});
type Reply = z.infer<typeof reply>;

function stateOf(agent: AgentState, run: Run | undefined): Reply['state'] {
  const { open } = agent.core;
  if (unansweredQuestions(agent).some(({ runId }) => runId === run?.outline.runId)) return 'question_dropped';
  if (run?.state === 'queued') return 'cancelled';
  if (run?.state !== 'open') return 'nothing_running';
  return open?.stopRequestedAt === undefined ? 'requested' : 'already_requested';
}

/** What the stop leaves, so that no state passes for an agent at rest. */
function stillToDo(core: Core, stopped: string | undefined): Omit<Reply, 'state' | 'runId'> {
  const goals = queuedGoals(core);
  return {
    otherRunOpen: core.open?.runId === stopped ? undefined : core.open?.runId,
    goalsStillQueued: goals.filter((goal) => goal !== stopped).length || undefined,
    promptsStillQueued: core.pending.length - goals.length || undefined,
  };
}

function stopRun({ workspace, leadId }: ToolCall, instanceId: string, wanted: string | undefined): Promise<Reply> {
  return decideOnState(workspace, instanceId, async (present, db, scope) => {
    const { core } = present.replay.state;
    const runId = wanted ?? core.open?.runId ?? queuedGoals(core)[0];
    const run = runId === undefined ? undefined : await presentRun(present, db, scope, { instanceId, runId });
    // "Nothing running" for a mistyped id would be a false comfort while the agent works on.
    if (runId !== undefined && !run && core.open) throw runNotFound(runId);
    const state = stateOf(present.replay.state, run);
    // What was said to a goal that will never begin must not reach other work.
    const orphans = state === 'cancelled' ? core.pending.filter(({ continues }) => continues === runId) : [];
    const pending = core.pending.filter((order) => !orphans.includes(order));
    return async (_locked, record) => {
      const stops = runId !== undefined && state !== 'already_requested' && state !== 'nothing_running';
      const stop = stops ? stopOrder(leadId, runId) : undefined;
      if (stop) await record(instanceId, stop, ...orphans.map(({ orderId }) => withdrawal(leadId, orderId)));
      return {
        state,
        runId: run && runId,
        orderId: state === 'requested' ? stop?.data.orderId : undefined,
        ...stillToDo({ ...core, pending }, runId),
      };
    };
  });
}

/** A goal is cancelled by a stop, which also reaches a Pilot that has just read it. */
async function withdraw(call: ToolCall, instanceId: string, orderId: string): Promise<Reply> {
  const { workspace, leadId } = call;
  const order = await workspace.appender.command(async (locked, record) => {
    const found = (await pendingOrders(locked, workspace.id, instanceId)).find((each) => each.orderId === orderId);
    if (found && found.kind !== 'goal')
      await record(instanceId, withdrawal(leadId, orderId, (found.kind === 'stop' && found.runId) || undefined));
    return found;
  });
  if (!order) {
    throw new Refusal(
      'order_not_waiting',
      `orderId ${quoted(orderId)} is not waiting for this agent: it was accepted or withdrawn, or never was. subordinate_status lists the orders that wait.`,
    );
  }
  return order.kind === 'goal' && order.runId
    ? stopRun(call, instanceId, order.runId)
    : { state: 'withdrawn', orderId };
}

/** Withdraws a goal that is in the caller's backlog, or in one below. It gives nothing for any other run. */
function withdrawFromBacklog({ workspace, leadId }: ToolCall, runId: string): Promise<Reply | undefined> {
  return workspace.appender.command(async (locked, record) => {
    const [goal] = await readGoals(locked, workspace.id, leadId, { runIds: [runId] });
    if (!goal || goal.state === 'given') return undefined;
    if (goal.state === 'withdrawn') return { state: 'nothing_running', runId };
    await record(goal.leadId, { type: 'goal.withdrawn', data: { runId, by: leadId } });
    return { state: 'cancelled', runId };
  });
}

/** The agent that a call names, else the one that was given the run. */
async function targetOf(call: ToolCall, wanted: string | undefined, runId: string | undefined): Promise<string> {
  const { db, id } = call.workspace;
  if (wanted !== undefined) return (await orderTarget(db, call, wanted)).instanceId;
  if (runId === undefined)
    throw new Refusal('invalid_field', 'instanceId is missing; send it, or the runId of a goal.', {
      field: 'instanceId',
    });
  const [goal] = await findGoals(db, id, [runId]);
  const holder = goal && (await orderTarget(db, call, goal.instanceId).catch(onlyRefusals));
  if (!holder) throw runNotFound(runId);
  return holder.instanceId;
}

/** A refusal would name an agent that may be outside the caller's team. */
function onlyRefusals(error: unknown): undefined {
  if (!(error instanceof Refusal)) throw error;
}

export const stopWork = defineTool({
  name: 'stop_work',
  description:
    'Ask an agent to stop its open run, or withdraw an order or goal that waits. requested is not stopped: the run ends only when the agent ends it.',
  input: z.object({
    instanceId: agentRef.optional(),
    runId: identifier.optional().describe('Default: the open run, else the next goal'),
    orderId: identifier.optional(),
  }),
  reply,
  effect: 'ends',
  async run({ instanceId: wanted, runId, orderId }, call) {
    if (runId !== undefined && orderId !== undefined)
      throw new Refusal('invalid_field', 'Send either runId or orderId, and not both.');
    const { workspace } = call;
    const withdrawn = runId === undefined ? undefined : await withdrawFromBacklog(call, runId);
    if (withdrawn) return toJson(reply, withWarnings(withdrawn, call.warnings));
    const instanceId = await targetOf(call, wanted, runId);
    const stopped = await (orderId === undefined
      ? stopRun(call, instanceId, runId)
      : withdraw(call, instanceId, orderId));
    const delivery = stopped.state.endsWith('requested') ? await deliveryWarnings(workspace, instanceId, 'stop') : [];
    return toJson(reply, withWarnings(stopped, [...call.warnings, ...delivery]));
  },
});
