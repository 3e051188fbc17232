import { z } from 'zod';
import { defineEvent } from '../events/define-event.ts';
import { spaced } from '../events/sentence.ts';
import { inRun, label, prose, shortName } from '../input/fields.ts';
import { LIMITS } from '../limits.ts';
import { WORK_OUTCOMES, WORK_SOURCES } from '../state/work-item.ts';
import { factsOfItem, finishWork, queueWork, startWork } from './fold-work.ts';

const workKey = label(LIMITS.idChars);
export const workOutcome = z.enum(WORK_OUTCOMES);
export const workItemRef = z.object({ key: workKey, title: prose().optional(), url: prose().optional() });

const workItem = z.object({
  ...inRun,
  ...workItemRef.shape,
  repo: shortName.optional(),
  source: z.enum(WORK_SOURCES).optional(),
});

export const WORK_EVENTS = [
  defineEvent({
    type: 'work.queued',
    writer: 'pilot',
    data: workItem,
    upgrade: null,
    facts: factsOfItem,
    fold: queueWork,
    effects: {},
    progress: true,
    wakes: true,
    milestone: true,
    contact: 'made',
    text: ['key', 'title', 'url'],
    sentence: ({ key, title }) => [`Queued ${key}`, title],
    neverErase: ['key', 'source'],
  }),
  defineEvent({
    type: 'work.started',
    writer: 'pilot',
    data: workItem,
    upgrade: null,
    facts: factsOfItem,
    fold: startWork,
    effects: {},
    progress: true,
    wakes: true,
    milestone: true,
    contact: 'made',
    text: ['key', 'title', 'url'],
    sentence: ({ key, title }) => [`Took up ${key}`, title],
    neverErase: ['key', 'source'],
  }),
  defineEvent({
    type: 'work.finished',
    writer: 'pilot',
    data: z.object({
      ...inRun,
      key: workKey,
      repo: shortName.optional(),
      outcome: workOutcome,
      detail: prose().optional(),
    }),
    upgrade: null,
    facts: factsOfItem,
    fold: finishWork,
    effects: {},
    progress: true,
    wakes: true,
    milestone: true,
    contact: 'made',
    text: ['key', 'outcome', 'detail'],
    sentence: ({ key, outcome, detail }) => [`Reported ${key} as ${spaced(outcome)}`, detail],
    neverErase: ['key', 'outcome'],
  }),
];
