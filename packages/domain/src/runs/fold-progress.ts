import { type EventOf, instantOf, type LogEvent } from '../events/decode.ts';
import type { Draft } from '../fold/draft.ts';
import { KEPT } from '../fold/kept.ts';
import { shorten } from '../text/shorten.ts';
import { canOpen, openRun } from './fold-runs.ts';
import { changeTally, type OpenRun, openRunOf } from './run.ts';

const PROGRESS = /^(run|work|act|message)\./;

/** Progress that says nothing of success, such as the start of a command, neither extends nor ends a streak. */
function failingStreak({ failing }: OpenRun, { command, ok }: EventOf<'run.progressed'>['data']): OpenRun['failing'] {
  if (ok === undefined) return failing;
  if (ok || command === undefined) return undefined;
  const kept = shorten(command, KEPT.stepChars);
  return { command: kept, times: failing?.command === kept ? failing.times + 1 : 1 };
}

export function progressRun(draft: Draft, event: EventOf<'run.progressed'>): void {
  const { runId, iteration, note, command } = event.data;
  if (runId !== undefined && canOpen(draft.get('run', runId))) openRun(draft, event, { runId });
  const open = openRunOf(draft, event);
  if (!open) return;
  const step = note ?? command;
  if (step !== undefined) open.step = shorten(step, KEPT.stepChars);
  open.iteration = iteration ?? open.iteration;
  open.failing = failingStreak(open, event.data);
  open.pause = undefined;
}

export function pauseRun(draft: Draft, event: EventOf<'run.paused'>): void {
  const open = openRunOf(draft, event);
  if (!open) return;
  const { reason, question, until } = event.data;
  open.pause = { reason, question, until: until === undefined ? undefined : instantOf(until), at: event.recordedAt };
}

export function resumeRun(draft: Draft, event: EventOf<'run.resumed'>): void {
  const open = openRunOf(draft, event);
  if (open) open.pause = undefined;
}

/** What any event does to the run that it belongs to. */
export function noteRunEvent(draft: Draft, event: LogEvent): void {
  changeTally(draft, event, () => ({ lastPosition: event.position }));
  const open = openRunOf(draft, event);
  if (open && PROGRESS.test(event.type)) open.progressAt = event.recordedAt;
}
