import { z } from 'zod';
import { defineEvent, noFacts } from '../events/define-event.ts';
import { inRun, prose } from '../input/fields.ts';
import { LIMITS } from '../limits.ts';
import { questionToLead } from '../state/questions.ts';
import { ownerOf } from '../state/run.ts';
import { shorten } from '../text/shorten.ts';

export const QUESTION_EVENTS = [
  /** Unlike a pause, it needs no run and outlasts progress: only the supervisor's prompt ends it. */
  defineEvent({
    type: 'question.asked',
    writer: 'pilot',
    data: z.object({ ...inRun, question: prose() }),
    upgrade: null,
    facts: noFacts,
    fold(draft, event) {
      const { core } = draft.state;
      const earlier = questionToLead(draft.state)?.text ?? event.data.question;
      // A second question must not hide one that has had no answer.
      const text = shorten([...new Set([event.data.question, earlier])].join('\nEarlier: '), 2 * LIMITS.proseChars);
      core.asked = { text, at: event.recordedAt, runId: ownerOf(draft, event) };
    },
    effects: {},
    progress: true,
    wakes: true,
    milestone: true,
    contact: 'made',
    text: ['question'],
    sentence: ({ question }) => ['Asked the one above it a question', question],
    neverErase: [],
  }),
];
