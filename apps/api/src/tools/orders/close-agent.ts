import { findOrders, readSubtree, type Subordinate } from '@muster/db';
import { identifier, listed, type Named, Refusal, unacknowledged, type Warning } from '@muster/domain';
import { closedReply, type Skipped, writeClosed } from '@muster/payload';
import { z } from 'zod';
import { agentRef } from '../arguments.ts';
import { findSubordinates, isClosed } from '../find-subordinate.ts';
import { batchNotFound } from '../outputs/choose-subjects.ts';
import { defineTool, type ToolCall } from '../tool.ts';
import { decideOnState } from './decide-on-state.ts';
import { queuedGoals, stopOrder } from './stop-work.ts';

type Obstacle = 'run_open' | 'has_subordinates' | 'orders_waiting' | 'already_closed';

const REFUSALS: Partial<Record<Obstacle, string>> = {
  run_open: 'The agent has an open run; call stop_work, wait for the run to end, then close it.',
  has_subordinates: 'The agent has subordinates of its own; close them first.',
};

type Closing = { reason: Obstacle } | { reason?: undefined; hidesActs: boolean };

/** A closed agent leaves `flagged`, so this is the last reply that can tell of them. */
const actsWarning = (names: string[]): Warning => ({
  code: 'unacknowledged_acts',
  message: `Closed with irreversible acts or violations that status no longer counts: ${listed(names)}. Tell the owner; subordinate_history with types=act lists them.`,
});

/** Closing one agent by name cancels the goals that wait for it. Closing a batch leaves such an agent open. */
function close({ workspace, leadId }: ToolCall, { instanceId }: Named, cancelGoals: boolean): Promise<Closing> {
  return decideOnState<Closing>(workspace, instanceId, async ({ replay }) => async (locked, record) => {
    const { core, acts } = replay.state;
    if (core.closed) return { reason: 'already_closed' };
    if (core.open) return { reason: 'run_open' };
    if (core.pending.length > 0 && !cancelGoals) return { reason: 'orders_waiting' };
    if ((await readSubtree(locked, workspace.id, instanceId)).length > 0) return { reason: 'has_subordinates' };
    await record(instanceId, ...queuedGoals(core).map((runId) => stopOrder(leadId, runId)), {
      type: 'agent.closed',
      data: { by: leadId },
    });
    const { irreversibleActs, violations } = unacknowledged(acts);
    return { hidesActs: irreversibleActs + violations > 0 };
  });
}

async function agentsOfBatch({ workspace, leadId }: ToolCall, batch: string, open: Subordinate[]): Promise<Named[]> {
  const ids = new Set(
    (await findOrders(workspace.db, workspace.id, leadId, 'batch', batch)).map(({ instanceId }) => instanceId),
  );
  const agents = [...open, ...(await readSubtree(workspace.db, workspace.id, leadId, true))].filter(({ instanceId }) =>
    ids.has(instanceId),
  );
  if (agents.length === 0) throw batchNotFound(batch);
  // Deepest first, so that an agent whose subordinates are in the batch can be closed too.
  return agents.toSorted((one, other) => other.depth - one.depth);
}

export const closeAgent = defineTool({
  name: 'orchestration_close_agent',
  description:
    'Take a finished agent, or the agents of a batch, off the roster. Output and history stay readable. Give instanceId or batch.',
  input: z.object({ instanceId: agentRef.optional(), batch: identifier.optional() }),
  reply: closedReply,
  effect: 'ends',
  async run({ instanceId: wanted, batch }, call) {
    if ((wanted === undefined) === (batch === undefined))
      throw new Refusal('invalid_field', 'Send either instanceId or batch, and not both.');
    const open = await readSubtree(call.workspace.db, call.workspace.id, call.leadId);
    const agents =
      batch === undefined
        ? await findSubordinates(call.workspace.db, call, [wanted as string], open, false)
        : await agentsOfBatch(call, batch, open);
    const closed: string[] = [];
    const skipped: Skipped[] = [];
    const withActs: string[] = [];
    for (const agent of agents) {
      const closing: Closing = isClosed(agent)
        ? { reason: 'already_closed' }
        : await close(call, agent, batch === undefined);
      const { reason } = closing;
      const refusal = batch === undefined && reason && REFUSALS[reason];
      if (refusal) throw new Refusal(reason, refusal);
      if (reason) skipped.push({ instanceId: agent.instanceId, name: agent.name, reason });
      else closed.push(agent.instanceId);
      if (!closing.reason && closing.hidesActs) withActs.push(agent.name);
    }
    const warnings = withActs.length > 0 ? [...call.warnings, actsWarning(withActs)] : call.warnings;
    return writeClosed(closed, skipped, warnings, call.budget);
  },
});
