import { z } from 'zod';
import { defineEvent, noChange, noFacts } from '../events/define-event.ts';
import { count } from '../input/fields.ts';
import { counted } from '../warnings/own-warnings.ts';

/** The `instanceId` of events that belong to the workspace, and to no agent. */
export const NO_AGENT = '';

export const WORKSPACE_EVENTS = [
  defineEvent({
    type: 'log.erased',
    writer: 'server',
    data: z.object({ kind: z.enum(['redact', 'prune']), events: count, before: z.string().optional() }),
    upgrade: null,
    facts: noFacts,
    fold: noChange,
    effects: {},
    progress: false,
    wakes: true,
    milestone: true,
    contact: 'none',
    text: ['kind'],
    sentence: ({ kind, events }) => [`${kind === 'redact' ? 'Redacted' : 'Pruned'} ${counted(events, 'event')}`],
    neverErase: ['kind', 'before'],
  }),
];
