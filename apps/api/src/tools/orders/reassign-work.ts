import { type Database, newId, readChain, readGoals, readWholeGoal } from '@muster/db';
import {
  type AgentState,
  OWNER,
  type QueuedGoal,
  queueOf,
  Refusal,
  type ServerEvent,
  type Verdict,
} from '@muster/domain';
import { fitLeading, jsonBytes, toJson, warningList, withWarnings } from '@muster/payload';
import { z } from 'zod';
import type { RecordEvents } from '../../workspace/appender.ts';
import { agentRef } from '../arguments.ts';
import { defineTool, type ToolCall } from '../tool.ts';
import { stopOrder, withdrawal } from './calling-off.ts';
import { decideOnState } from './decide-on-state.ts';
import { deliveryWarnings } from './delivery.ts';
import { goalOrder } from './goal-order.ts';
import { orderTarget } from './issue-order.ts';
import { type Move, movesOf } from './moving-goals.ts';
import { presentVerdict, readPresent } from './present-state.ts';

const moved = z.object({ runId: z.string(), was: z.string(), key: z.string().optional() });
type Moved = z.infer<typeof moved>;

const reply = z.object({
  to: z.string().optional().describe('Absent where the work went to the backlog'),
  abandoned: z.string().optional(),
  goalsCount: z.int(),
  goals: z.array(moved),
  goalsOmitted: z.int().optional(),
  warnings: warningList,
});

const NOTHING = { code: 'nothing_to_reassign', message: 'The agent has no unfinished work and no goal.' };
const STOP_REASON = 'Its work was handed over. How far it got is unknown.';

interface Plan {
  call: ToolCall;
  instanceId: string;
  state: AgentState;
  verdict: Verdict;
  heir?: { instanceId: string; state: AgentState };
  /** The supervisors of the heir, else of the agent, nearest first, and then the owner. */
  above: string[];
}

/** A goal stays with the Lead that gave it, which may be waiting for its batch, unless that would leave the caller's team. */
function leadFor({ call: { leadId }, heir, above }: Plan, giver = above[0] ?? OWNER): string {
  const level = above.indexOf(giver);
  return level >= 0 && (heir || level <= above.indexOf(leadId)) ? giver : leadId;
}

function requireRepo({ repo }: { repo?: string }): void {
  if (repo) return;
  const message = 'to is missing, and Muster does not know the repository of this work; name the agent to take it.';
  throw new Refusal('invalid_field', message, { field: 'to' });
}

/** Without an heir, an agent that is still there would take its own work straight back. */
const addressOf = ({ instanceId, verdict, heir }: Plan): Pick<QueuedGoal, 'for' | 'notFor'> =>
  heir ? { for: heir.instanceId } : { notFor: verdict.canWork ? instanceId : undefined };

/** Ends a run or a goal on the agent. The stop reaches it if it returns, or has just read the goal. */
function takeAway({ call: { leadId: by }, state: { core } }: Plan, runId: string, as: string): ServerEvent[] {
  const isOpen = core.open?.runId === runId;
  const needsStop = isOpen || core.pending.some((order) => order.runId === runId);
  const prompts = core.pending.filter(({ continues }) => continues === runId);
  return [
    ...(needsStop ? [stopOrder(by, runId)] : []),
    ...prompts.map(({ orderId }) => withdrawal(by, orderId)),
    ...(isOpen ? [{ type: 'run.abandoned' as const, data: { runId, by, stopReason: STOP_REASON } }] : []),
    { type: 'run.reassigned', data: { runId, as, by } },
  ];
}

/** A conversation may come back in a new run, which a stop of the old one would not reach. So it is also told in words. */
function notice(by: string, { runId, conversationId, terms }: Move): ServerEvent[] {
  if (conversationId === undefined) return [];
  const text = `${terms.workItem?.key ?? 'Your unfinished work'} has been handed to another agent. Stop working on it, and leave its files as they are.`;
  const { type, data } = stopOrder(by, runId);
  return [{ type, data: { ...data, conversationId, text } }];
}

/** Each gets a new run id, because the first agent may yet report under the old one. */
async function move(plan: Plan, moving: Move, record: RecordEvents): Promise<Moved> {
  const { runId: was, since, by, terms } = moving;
  const { call, instanceId, heir } = plan;
  const leadId = leadFor(plan, by ?? (call.leadId === OWNER ? undefined : call.leadId));
  const runId = newId('run');
  if (!heir) requireRepo(terms);
  await record(instanceId, ...takeAway(plan, was, runId), ...notice(call.leadId, moving));
  if (heir) await record(heir.instanceId, goalOrder(leadId, runId, terms, heir.state));
  else await record(leadId, { type: 'goal.queued', data: { ...terms, ...addressOf(plan), runId, since } });
  return { runId, was, key: terms.workItem?.key };
}

/** The goals that a backlog holds for the agent keep what they wait for. */
async function readdress(plan: Plan, locked: Database, record: RecordEvents): Promise<Moved[]> {
  const { workspace, leadId: by } = plan.call;
  const goals: Moved[] = [];
  for (const held of await readGoals(locked, workspace.id, OWNER, { queue: queueOf({ for: plan.instanceId }) })) {
    const { goal } = await readWholeGoal(locked, workspace.id, held.runId);
    if (!plan.heir) requireRepo(goal);
    const runId = newId('run');
    const data = { ...goal, for: undefined, idempotencyKey: undefined, ...addressOf(plan), runId, since: held.since };
    await record(held.leadId, { type: 'goal.withdrawn', data: { runId: held.runId, by } });
    await record(leadFor(plan, held.leadId), { type: 'goal.queued', data });
    goals.push({ runId, was: held.runId, key: held.key });
  }
  return goals;
}

async function findHeir(call: ToolCall, wanted: string): Promise<Plan['heir']> {
  const { instanceId } = await orderTarget(call.workspace.db, call, wanted).catch((error) => {
    if (!(error instanceof Refusal)) throw error;
    throw new Refusal(error.code, error.message.replace(/^instanceId/, 'to'), error.details);
  });
  return readPresent(call.workspace, instanceId, async ({ replay }) => ({ instanceId, state: replay.state }));
}

export const reassignWork = defineTool({
  name: 'reassign_work',
  description:
    'Move the unfinished item and queued goals of a stalled, offline or idle agent to another, or without `to` to the backlog, with a handover.',
  input: z.object({ instanceId: agentRef, to: agentRef.optional() }),
  reply,
  effect: 'ends',
  async run({ instanceId: wanted, to }, call) {
    const { workspace } = call;
    const { instanceId } = await orderTarget(workspace.db, call, wanted);
    const heir = to === undefined ? undefined : await findHeir(call, to);
    const { goals, abandoned } = await decideOnState(workspace, instanceId, async (present, db, scope) => {
      const { state } = present.replay;
      const verdict = await presentVerdict(present, db, scope, instanceId);
      if (state.core.open && verdict.activity !== 'stalled') {
        const remedy = 'call stop_work, wait for the run to end, then reassign';
        throw new Refusal('run_open', `The agent is ${verdict.activity}, with its run open; ${remedy}.`);
      }
      const chain = await readChain(db, workspace.id, heir?.instanceId ?? instanceId);
      const above = [...chain.slice(1).map((link) => link.instanceId), OWNER];
      const plan = { call, instanceId, state, verdict, heir, above };
      const moves = await movesOf({ present, db, scope, instanceId });
      return async (locked, record) => {
        if (heir) await orderTarget(locked, call, heir.instanceId);
        const done: Moved[] = [];
        for (const each of moves) done.push(await move(plan, each, record));
        return { goals: [...done, ...(await readdress(plan, locked, record))], abandoned: state.core.open?.runId };
      };
    });
    const delivery =
      goals.length === 0 ? [NOTHING] : heir ? await deliveryWarnings(workspace, heir.instanceId, 'goal') : [];
    const head = withWarnings({ to: heir?.instanceId, abandoned, goalsCount: goals.length }, [
      ...call.warnings,
      ...delivery,
    ]);
    const { count } = fitLeading(
      goals,
      call.budget - jsonBytes({ ...head, goals: [], goalsOmitted: goals.length }),
      (goal) => jsonBytes(goal) + 1,
    );
    return toJson(reply, { ...head, goals: goals.slice(0, count), goalsOmitted: goals.length - count || undefined });
  },
});
