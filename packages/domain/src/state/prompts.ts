import type { AgentState, PendingOrder } from './agent-state.ts';

/** A prompt whose conversation has left the seat. Nobody will take it unless that conversation is resumed. */
export function awaitsResume({ core, connectivity }: AgentState, { conversationId }: Partial<PendingOrder>): boolean {
  if (conversationId === undefined || connectivity.conversationId === undefined) return false;
  return conversationId !== connectivity.conversationId || core.disconnected === true;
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
