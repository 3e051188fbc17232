import { newId } from '@muster/db';
import { type AgentState, briefingFor, type GoalTerms, type ServerEvent } from '@muster/domain';

/** The order that puts a goal from the backlog, or from another agent, in an inbox. */
export function goalOrder(by: string, runId: string, terms: GoalTerms, heir: AgentState): ServerEvent {
  const { objective, workItem, maxIterations, batch, repo, handover, after } = terms;
  const briefing = briefingFor(terms, heir.connectivity.host ?? heir.repo?.repo.host);
  const goal = { runId, objective, workItem, maxIterations, batch, repo, handover, after, briefing };
  return { type: 'order.issued', data: { orderId: newId('ord'), kind: 'goal', by, ...goal } };
}
