import type { AgentState, PendingOrder } from './agent-state.ts';

/** A prompt whose conversation has left the seat. Nobody will take it unless that conversation is resumed. */
export function awaitsResume({ core, connectivity }: AgentState, order: PendingOrder): boolean {
  const { conversationId, continues } = order;
  if (order.heldSeat) return conversationId !== connectivity.conversationId || core.disconnected === true;
  // It is about the run of a Pilot of another kind, and a conversation has taken that Pilot's seat.
  if (connectivity.conversationId === undefined || (conversationId ?? continues) === undefined) return false;
  return ![core.open, ...core.pending].some((each) => continues !== undefined && each?.runId === continues);
}

/** Whether a prompt is for the conversation of the open run. */
export function reachesOpenRun(
  { core }: AgentState,
  openConversation: string | undefined,
  order: PendingOrder,
): boolean {
  if (order.runId !== undefined) return false;
  if (order.conversationId !== undefined) return order.conversationId === openConversation;
  return order.continues === undefined || order.continues === core.open?.runId;
}
