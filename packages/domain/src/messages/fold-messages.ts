import type { EventOf } from '../events/decode.ts';
import type { Draft } from '../fold/draft.ts';
import { changeTally } from '../runs/run.ts';

export interface MessageTally {
  count: number;
  chars: number;
  /** The position of the newest assistant message that says anything. */
  answerAt?: number;
}

export const NO_MESSAGES: MessageTally = { count: 0, chars: 0 };

export function recordMessage(draft: Draft, event: EventOf<'message.recorded'>): void {
  const { role, chars } = event.data;
  const counted = (tally: MessageTally): MessageTally => ({
    count: tally.count + 1,
    chars: tally.chars + chars,
    answerAt: role === 'assistant' && chars > 0 ? event.position : tally.answerAt,
  });
  draft.state.core.messages = counted(draft.state.core.messages);
  changeTally(draft, event, ({ messages }) => ({ messages: counted(messages) }));
}
