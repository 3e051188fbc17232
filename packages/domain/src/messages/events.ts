import { z } from 'zod';
import { defineEvent, noFacts } from '../events/define-event.ts';
import { count, inRun, prose } from '../input/fields.ts';
import { LIMITS } from '../limits.ts';
import type { Draft, Logged } from '../state/draft.ts';
import { changeTally, lastBegun, type MessageTally } from '../state/run.ts';
import { countChars } from '../text/shorten.ts';

const message = z.object({ ...inRun, role: z.enum(['user', 'assistant', 'tool']) });
/** The body is stored apart, so that it can be pruned. */
const storedMessage = message.extend({ chars: count });

/** An ended run's late answer must not pass for that of a newer run which has answered. */
function isOvertaken(draft: Draft, runId: string | undefined): boolean {
  const { core, runs } = draft.state;
  if (runId === undefined || runId === lastBegun(runs.recent)?.runId) return false;
  return (
    draft.get('run', runId)?.state === 'ended' && (core.messages.answerAt ?? 0) > (core.lastRunPosition ?? Infinity)
  );
}

function recordMessage(draft: Draft, event: Logged<z.infer<typeof storedMessage>>): void {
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

const ROLE_WORDS = { user: 'Was told', assistant: 'Said', tool: 'A tool answered' };

export const MESSAGE_EVENTS = [
  defineEvent({
    type: 'message.recorded',
    writer: 'pilot',
    data: message.extend({ text: prose(LIMITS.messageChars) }),
    stored: {
      data: storedMessage,
      // Not a spread, for the reason given at `amend`.
      from: ({ text, ...rest }) => ({ data: Object.assign(rest, { chars: countChars(text) }), body: text }),
    },
    upgrade: null,
    facts: noFacts,
    fold: recordMessage,
    effects: {},
    progress: true,
    wakes: false,
    milestone: false,
    contact: 'made',
    text: 'body',
    sentence: ({ role }, body) => [ROLE_WORDS[role], body ?? '(The text was pruned.)'],
    neverErase: ['role'],
  }),
];
