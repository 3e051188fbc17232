import type { EventOf } from '../events/decode.ts';
import type { Draft } from '../fold/draft.ts';
import { changeTally, lastBegun } from '../runs/run.ts';

export interface MessageTally {
  count: number;
  chars: number;
  /** The position of the newest assistant message that says anything. */
  answerAt?: number;
}

export const NO_MESSAGES: MessageTally = { count: 0, chars: 0 };

/** An ended run's late answer must not pass for that of a newer run which has answered. */
function isOvertaken(draft: Draft, runId: string | undefined): boolean {
  const { core, runs } = draft.state;
  if (runId === undefined || runId === lastBegun(runs.recent)?.runId) return false;
  return (
    draft.get('run', runId)?.state === 'ended' && (core.messages.answerAt ?? 0) > (core.lastRunPosition ?? Infinity)
  );
}

export function recordMessage(draft: Draft, event: EventOf<'message.recorded'>): void {
  const { role, chars, runId } = event.data;
  const isAnswer = role === 'assistant' && chars > 0;
  const counted = (tally: MessageTally, answers: boolean): MessageTally => ({
    count: tally.count + 1,
    chars: tally.chars + chars,
    answerAt: answers ? event.position : tally.answerAt,
  });
  draft.state.core.messages = counted(draft.state.core.messages, isAnswer && !isOvertaken(draft, runId));
  changeTally(draft, event, ({ messages }) => ({ messages: counted(messages, isAnswer) }));
}
