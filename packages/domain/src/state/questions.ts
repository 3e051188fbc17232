import { shorten } from '../text/shorten.ts';
import type { AgentState, OpenQuestion } from './agent-state.ts';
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
