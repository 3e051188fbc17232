import { shorten } from '../text/shorten.ts';
import type { AgentState, Core, OpenQuestion } from './agent-state.ts';
import type { Draft } from './draft.ts';
import { KEPT } from './kept.ts';
import type { Run } from './run.ts';
import { itemIdOf } from './work-item.ts';

const MOST_QUESTIONS = 20;

export function settleQuestions({ state: { core } }: Draft, isSettled: (question: OpenQuestion) => boolean): void {
  const open = core.questions?.filter((question) => !isSettled(question));
  core.questions = open?.length ? open : undefined;
}

/** A run that has ended may leave a question, and it settles those that earlier runs had about the same item. */
export function noteQuestionOf(draft: Draft, { outline, workId }: Run): void {
  const { runId, outcome, stopReason, summary } = outline;
  if (workId !== undefined) settleQuestions(draft, (question) => question.workId === workId);
  if (outcome !== 'needs_human') return;
  const { core } = draft.state;
  const text = shorten([...new Set([stopReason, summary])].filter(Boolean).join(' '), KEPT.stepChars);
  core.questions = [...(core.questions ?? []), { runId, workId, text }].slice(-MOST_QUESTIONS);
}

/** The questions that other work has pushed out of sight, and to which no answer is on its way. Oldest first. */
export function unansweredQuestions({ core, runs, work }: AgentState): OpenQuestion[] {
  const inHand = work.current && itemIdOf(work.current);
  return (core.questions ?? []).filter(
    ({ runId, workId }) =>
      runId !== runs.recent[0]?.runId &&
      (workId === undefined || workId !== inHand) &&
      !core.pending.some(({ continues }) => continues === runId),
  );
}

/** Its last run ended in need of a person, and the work has not gone to another agent. */
export const needsHuman = ({ runs: { recent } }: AgentState): boolean =>
  recent[0]?.outcome === 'needs_human' && recent[0].reassignedAs === undefined;

/** What the agent asked its Lead, unless the answer waits in its inbox. */
export const questionToLead = ({ core: { asked, pending } }: AgentState): Core['asked'] =>
  asked && !pending.some(({ orderId }) => orderId === asked.answerId) ? asked : undefined;

/** Other work has begun, so a question that an earlier run asked its Lead is now one of those out of sight. */
export function setQuestionAside(draft: Draft): void {
  const { core } = draft.state;
  if (core.asked?.runId === undefined) return;
  const { runId, text } = core.asked;
  settleQuestions(draft, (question) => question.runId === runId);
  core.questions = [...(core.questions ?? []), { runId, text: shorten(text, KEPT.stepChars) }].slice(-MOST_QUESTIONS);
  core.asked = undefined;
}
