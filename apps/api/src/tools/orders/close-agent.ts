import { findOrders, readGoals, readSubtree, type Subordinate } from '@muster/db';
import {
  type AgentState,
  identifier,
  listed,
  type Named,
  OWNER,
  queueOf,
  Refusal,
  type ServerEvent,
  unacknowledged,
  type Warning,
} from '@muster/domain';
import { closedReply, type Skipped, writeClosed } from '@muster/payload';
import { z } from 'zod';
import { agentRef } from '../arguments.ts';
import { findSubordinates, isClosed } from '../find-subordinate.ts';
import { batchNotFound } from '../outputs/choose-subjects.ts';
import { defineTool, type ToolCall } from '../tool.ts';
import { queuedGoals, stopOrder } from './calling-off.ts';
import { decideOnState } from './decide-on-state.ts';
import { presentVerdict } from './present-state.ts';

type Obstacle = 'run_open' | 'has_subordinates' | 'orders_waiting' | 'serves_backlog' | 'already_closed';

const REFUSALS: Partial<Record<Obstacle, string>> = {
  run_open:
    'The agent has an open run; call stop_work, wait for the run to end, then close it. force ends the run only of a stalled agent.',
  has_subordinates: 'The agent has subordinates of its own; close them first.',
};

type Closing = { reason: Obstacle } | { reason?: undefined; state: AgentState };

/** What leaves the status with a closed agent. */
const LEFT_BEHIND: { code: string; holds(state: AgentState): boolean; message(names: string): string }[] = [
  {
    code: 'unacknowledged_acts',
    holds: ({ acts }) => Object.values(unacknowledged(acts)).some((count) => count > 0),
    message: (names) =>
      `Closed with irreversible acts or violations: ${names}. Tell the owner; subordinate_history with types=act lists them.`,
  },
  {
    code: 'uncommitted_work',
    holds: ({ repo }) =>
      (repo?.snapshot?.files.length ?? 0) + (repo?.snapshot?.filesOmitted ?? 0) > 0 ||
      (repo?.others ?? []).some(({ after }) => after.leftover + after.unattributed > 0),
    message: (names) => `Closed with uncommitted files, when last seen: ${names}. They stay in its checkouts.`,
  },
  {
    code: 'unpushed_work',
    holds: ({ repo }) => [repo?.snapshot, ...(repo?.others ?? [])].some((checkout) => checkout?.unpushed),
    message: (names) => `Closed with unpushed commits, when last seen: ${names}. They stay in its checkouts.`,
  },
  {
    code: 'tree_unknown',
    holds: ({ repo }) => Boolean(repo?.failure || repo?.others?.some(({ error }) => error)),
    message: (names) => `Closed with a checkout that could not be read: ${names}. It may hold work.`,
  },
];

function leftBehind(closed: { name: string; state: AgentState }[]): Warning[] {
  return LEFT_BEHIND.flatMap(({ code, holds, message }) => {
    const names = closed.filter(({ state }) => holds(state)).map(({ name }) => name);
    return names.length > 0 ? [{ code, message: message(listed(names)) }] : [];
  });
}

/** Closing one agent by name cancels the goals that wait for it. Closing a batch leaves such an agent open. */
function close(
  { workspace, leadId }: ToolCall,
  { instanceId }: Named,
  { cancelGoals, force }: { cancelGoals: boolean; force?: boolean },
): Promise<Closing> {
  return decideOnState<Closing>(workspace, instanceId, async (present, db, scope) => {
    const { state } = present.replay;
    const { core } = state;
    const verdict = await presentVerdict(present, db, scope, instanceId);
    // One that died while its backlog was being delivered is `unknown`, and would stay so.
    const abandons = force && (verdict.activity === 'stalled' || !verdict.canWork);
    return async (locked, record) => {
      if (core.closed) return { reason: 'already_closed' };
      if (core.open && !abandons) return { reason: 'run_open' };
      const held = await readGoals(locked, workspace.id, OWNER, { queue: queueOf({ for: instanceId }) });
      if (core.pending.length + held.length > 0 && !cancelGoals) return { reason: 'orders_waiting' };
      // A closed Pilot takes nothing from a backlog, so closing a batch must not empty the pool that ran it.
      if (state.connectivity.repo && verdict.canWork && !cancelGoals) return { reason: 'serves_backlog' };
      if ((await readSubtree(locked, workspace.id, instanceId)).length > 0) return { reason: 'has_subordinates' };
      const events: ServerEvent[] = queuedGoals(core).map((runId) => stopOrder(leadId, runId));
      if (core.open) {
        const stopReason = 'Its agent had stalled, and was closed by force. How far the work got is unknown.';
        events.push({ type: 'run.abandoned', data: { runId: core.open.runId, by: leadId, stopReason } });
      }
      for (const { leadId: holder, runId } of held)
        await record(holder, { type: 'goal.withdrawn', data: { runId, by: leadId } });
      await record(instanceId, ...events, { type: 'agent.closed', data: { by: leadId } });
      return { state };
    };
  });
}

async function agentsOfBatch({ workspace, leadId }: ToolCall, batch: string, open: Subordinate[]): Promise<Named[]> {
  const ids = new Set(
    (await findOrders(workspace.db, workspace.id, leadId, 'batch', batch)).map(({ instanceId }) => instanceId),
  );
  const agents = [...open, ...(await readSubtree(workspace.db, workspace.id, leadId, 'closed'))].filter(
    ({ instanceId }) => ids.has(instanceId),
  );
  if (agents.length === 0) throw batchNotFound(batch);
  // Deepest first, so that an agent whose subordinates are in the batch can be closed too.
  return agents.toSorted((one, other) => other.depth - one.depth);
}

export const closeAgent = defineTool({
  name: 'orchestration_close_agent',
  description:
    'Take a finished agent, or the agents of a batch, off the roster. Output and history stay readable. Give instanceId or batch.',
  input: z.object({
    instanceId: agentRef.optional(),
    batch: identifier.optional(),
    force: z.boolean().optional().describe('Abandon the open run of a stalled agent'),
  }),
  reply: closedReply,
  effect: 'ends',
  async run({ instanceId: wanted, batch, force }, call) {
    if ((wanted === undefined) === (batch === undefined))
      throw new Refusal('invalid_field', 'Send either instanceId or batch, and not both.');
    const open = await readSubtree(call.workspace.db, call.workspace.id, call.leadId);
    const agents =
      batch === undefined
        ? await findSubordinates(call.workspace.db, call, [wanted as string], open, false)
        : await agentsOfBatch(call, batch, open);
    const closed: string[] = [];
    const skipped: Skipped[] = [];
    const states: { name: string; state: AgentState }[] = [];
    for (const agent of agents) {
      const closing: Closing = isClosed(agent)
        ? { reason: 'already_closed' }
        : await close(call, agent, { cancelGoals: batch === undefined, force });
      const { reason } = closing;
      const refusal = batch === undefined && reason && REFUSALS[reason];
      if (refusal) throw new Refusal(reason, refusal);
      if (reason) skipped.push({ instanceId: agent.instanceId, name: agent.name, reason });
      else closed.push(agent.instanceId);
      if (!closing.reason) states.push({ name: agent.name, state: closing.state });
    }
    return writeClosed(closed, skipped, [...call.warnings, ...leftBehind(states)], call.budget);
  },
});
