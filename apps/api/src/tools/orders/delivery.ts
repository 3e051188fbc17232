import { lastInboxPoll } from '@muster/db';
import { type AgentState, awaitsResume, type Order, ownWarningsOf, type Warning } from '@muster/domain';
import { LISTENING_MS } from '../../reading/members.ts';
import type { Workspace } from '../../workspace/workspaces.ts';
import { readPresent } from './present-state.ts';

const CONVERSATION_ENDED: Warning = {
  code: 'conversation_ended',
  message:
    'The conversation that this prompt is for has ended. It waits until that one is resumed, and reaches no other; stop_work with its orderId withdraws it. For new work, call delegate_goal.',
};

const STOP_CANNOT_END_TURN: Warning = {
  code: 'stop_cannot_end_turn',
  message:
    "This agent's client cannot end a turn. Every further tool call is denied, and the run stays open until the model gives up.",
};

function obstacle({ core, connectivity }: AgentState, polledAt: number, kind: Order['kind']): Warning | undefined {
  const gone = core.disconnected && polledAt <= (core.disconnectedAt ?? 0);
  if (connectivity.orders === 'hooks' && !gone) {
    if (core.open && !core.open.pause) return undefined;
    const cause = core.open ? 'it is paused at its own terminal' : 'it is between turns';
    return {
      code: 'not_delivered_yet',
      message: `The ${kind} reaches this agent only at its next hook, and ${cause}: a person must act there first.`,
    };
  }
  if (!gone && connectivity.orders !== 'none' && Date.now() - polledAt < LISTENING_MS) return undefined;
  return {
    code: 'inbox_not_read',
    message: `This agent is not reading its inbox. The ${kind} waits there until a Pilot does.`,
  };
}

/** What the Lead should know about an order that is stored but may not be acted on. */
export function deliveryWarnings(
  workspace: Workspace,
  instanceId: string,
  kind: Order['kind'],
  orderId?: string,
): Promise<Warning[]> {
  return readPresent(workspace, instanceId, async ({ replay: { state } }, db) => {
    if (state.core.pending.some((order) => order.orderId === orderId && awaitsResume(state, order)))
      return [CONVERSATION_ENDED];
    const blocked = obstacle(state, await lastInboxPoll(db, workspace.id, instanceId), kind);
    const limits = kind === 'goal' ? ownWarningsOf(state).filter(({ code }) => code === 'limit_cannot_hold') : [];
    const lingers = kind === 'stop' && state.connectivity.stopEndsTurn === false;
    return [...(blocked ? [blocked] : []), ...(lingers ? [STOP_CANNOT_END_TURN] : []), ...limits];
    // The order is committed by now, so a failure here must not make the Lead send it again.
  }).catch(() => []);
}
