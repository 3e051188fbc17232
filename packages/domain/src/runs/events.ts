import { z } from 'zod';
import { defineEvent, noFacts } from '../events/define-event.ts';
import { outcomeOf, spaced } from '../events/sentence.ts';
import { count, identifier, inRun, instantOf, label, prose, timestamp } from '../input/fields.ts';
import { sentUsage, storedUsage } from '../input/usage.ts';
import { LIMITS } from '../limits.ts';
import type { Draft, Logged } from '../state/draft.ts';
import { KEPT } from '../state/kept.ts';
import { countRepeat } from '../state/repeats.ts';
import { type OpenRun, openRunOf, PAUSE_REASONS, RUN_OUTCOMES } from '../state/run.ts';
import { shorten } from '../text/shorten.ts';
import { changeShare, newestFew, shareIdOf } from '../work/shares.ts';
import { canOpen, endRun, openRun, startRun } from './fold-runs.ts';
import { priceUsage, reportUsage } from './fold-usage.ts';

const progressed = z.object({
  ...inRun,
  iteration: count.optional(),
  note: prose().optional(),
  command: prose().optional(),
  ok: z.boolean().optional(),
  /** A digest of the call and what it gave, which tells a step that repeats itself. */
  result: identifier.optional(),
  /** The command was a test or a build, and has ended. */
  check: z.boolean().optional(),
});
type Progress = z.infer<typeof progressed>;

const paused = z.object({
  ...inRun,
  reason: z.enum(PAUSE_REASONS),
  question: prose().optional(),
  until: timestamp.optional(),
});

const namedRun = ({ runId }: { runId?: string }): { runId: string } | undefined =>
  runId === undefined ? undefined : { runId };

/** Progress that says nothing of success, such as the start of a command, neither extends nor ends a streak. */
function failingStreak({ failing }: OpenRun, { command, ok }: Progress): OpenRun['failing'] {
  if (ok === undefined) return failing;
  if (ok || command === undefined) return undefined;
  const kept = shorten(command, KEPT.stepChars);
  return { command: kept, times: failing?.command === kept ? failing.times + 1 : 1 };
}

function noteCheck(draft: Draft, event: Logged<Progress>): void {
  const {
    at,
    data: { check, command, ok },
  } = event;
  if (!check || command === undefined) return;
  changeShare(draft, shareIdOf(draft, event), at, () => ({
    lastCheck: { command: shorten(command, KEPT.stepChars), ok, at },
  }));
}

function progressRun(draft: Draft, event: Logged<Progress>): void {
  const { runId, iteration, note, command } = event.data;
  if (runId !== undefined && canOpen(draft.get('run', runId))) openRun(draft, event, { runId });
  noteCheck(draft, event);
  const open = openRunOf(draft, event);
  if (!open) return;
  const step = note ?? command;
  if (step !== undefined) open.step = shorten(step, KEPT.stepChars);
  open.iteration = iteration ?? open.iteration;
  open.failing = failingStreak(open, event.data);
  open.repeats = countRepeat(open.repeats, draft.state.core.lastSnapshotPosition, event.data);
  open.pause = undefined;
}

function pauseRun(draft: Draft, event: Logged<z.infer<typeof paused>>): void {
  const open = openRunOf(draft, event);
  if (!open) return;
  const { reason, question, until } = event.data;
  open.pause = { reason, question, until: until === undefined ? undefined : instantOf(until), at: event.recordedAt };
  if (reason !== 'question' || question === undefined) return;
  const asked = { question: shorten(question, KEPT.proseChars), at: event.at };
  changeShare(draft, shareIdOf(draft, event), event.at, ({ questions }) => ({
    questions: newestFew([asked], questions),
  }));
}

function resumeRun(draft: Draft, event: Logged): void {
  const open = openRunOf(draft, event);
  if (open) open.pause = undefined;
}

const PAUSE_WORDS = {
  question: 'Asked a question',
  permission: 'Asked for permission',
  rate_limit: 'Paused at a usage limit',
  other: 'Paused',
};

export const RUN_EVENTS = [
  defineEvent({
    type: 'run.started',
    writer: 'pilot',
    data: z.object({
      runId: identifier,
      objective: prose(),
      maxIterations: count.optional(),
      continues: identifier.optional(),
      /** For a Pilot that keeps several conversations. Otherwise it is the one that connected last. */
      conversationId: identifier.optional(),
      /** The keys of items that the objective names without asking for work on them. */
      mentions: z.array(label(LIMITS.idChars)).max(LIMITS.mentions).optional(),
    }),
    upgrade: null,
    facts: noFacts,
    fold: startRun,
    effects: { start: namedRun },
    progress: true,
    wakes: true,
    milestone: true,
    contact: 'made',
    text: ['objective'],
    sentence: ({ runId, objective }) => [`Started run ${runId}`, objective],
    neverErase: ['continues', 'conversationId'],
  }),
  /** It opens a run whose start was lost. */
  defineEvent({
    type: 'run.progressed',
    writer: 'pilot',
    data: progressed,
    upgrade: null,
    facts: noFacts,
    fold: progressRun,
    effects: { open: namedRun },
    progress: true,
    wakes: false,
    milestone: 'first',
    contact: 'made',
    text: [{ path: 'ok', words: { true: 'ok', false: 'failed' } }, 'note', { path: 'command', unlessSameAs: 'note' }],
    sentence: ({ note, command, ok }) => [
      `${command ? 'Ran a command' : 'Took a step'}${outcomeOf(ok)}`,
      note,
      command,
    ],
    neverErase: ['result'],
  }),
  defineEvent({
    type: 'run.paused',
    writer: 'pilot',
    data: paused,
    upgrade: null,
    facts: noFacts,
    fold: pauseRun,
    effects: {},
    progress: true,
    wakes: true,
    milestone: true,
    contact: 'made',
    text: ['reason', 'question'],
    sentence: ({ reason, question }) => [PAUSE_WORDS[reason], question],
    neverErase: ['reason', 'until'],
  }),
  defineEvent({
    type: 'run.resumed',
    writer: 'pilot',
    data: z.object(inRun),
    upgrade: null,
    facts: noFacts,
    fold: resumeRun,
    effects: {},
    progress: true,
    wakes: true,
    milestone: true,
    contact: 'made',
    text: [],
    sentence: () => ['Went on with the run'],
    neverErase: [],
  }),
  defineEvent({
    type: 'run.ended',
    writer: 'pilot',
    data: z.object({
      ...inRun,
      outcome: z.enum(RUN_OUTCOMES),
      stopReason: prose().optional(),
      summary: prose().optional(),
    }),
    upgrade: null,
    facts: noFacts,
    fold: endRun,
    effects: { end: namedRun },
    progress: true,
    wakes: true,
    milestone: true,
    contact: 'made',
    text: ['outcome', 'summary', 'stopReason'],
    sentence: ({ outcome, stopReason, summary }) => [
      outcome === 'needs_human' ? 'Ended the run, needing a person' : `Ended the run as ${spaced(outcome)}`,
      stopReason,
      summary,
    ],
    neverErase: ['outcome'],
  }),
  defineEvent({
    type: 'usage.reported',
    writer: 'pilot',
    data: sentUsage,
    stored: { data: storedUsage, from: (sent, _correct, estimate) => ({ data: priceUsage(sent, estimate) }) },
    upgrade: null,
    facts: noFacts,
    fold: reportUsage,
    effects: {},
    progress: false,
    wakes: false,
    milestone: false,
    contact: 'made',
    text: 'json',
    sentence: () => ['Reported what it has used'],
    neverErase: [],
  }),
];
