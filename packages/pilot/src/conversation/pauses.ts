import { cleanProse, LIMITS, type PilotData } from '@muster/domain';
import { type CallSignal, describeCall, type ToolCall } from '../evidence/calls/tool-call.ts';
import type { Pause, RunState } from '../state/conversation.ts';
import { fingerprint } from '../system/fingerprint.ts';
import type { Step } from './step.ts';

const MOST_RUNNING = 20;
/** Calls that were asked for together start within this time of one another. */
const SAME_BATCH_MS = 30_000;

const pausesOf = ({ pause, earlierPauses = [] }: RunState): Pause[] => (pause ? [...earlierPauses, pause] : []);

/** A request for permission names no call's id, so calls are told apart by what they look like. */
const lookOf = ({ signal }: Step, call: ToolCall): string =>
  fingerprint(`${signal.subagentId} ${call.name} ${describeCall(call)}`);

/** `call` is the one that waits, where that is known. Several may wait at once. */
export function pauseRun(step: Step, data: PilotData<'run.paused'>, call?: ToolCall): void {
  const run = step.openRun;
  if (!run) return;
  const alike = (run.running ?? []).filter(({ look }) => call && look === lookOf(step, call)).map(({ id }) => id);
  run.earlierPauses = pausesOf(run)
    .filter(({ reason }) => reason !== 'rate_limit')
    .slice(-MOST_RUNNING);
  run.pause = {
    reason: data.reason,
    question: data.question && cleanProse(data.question, LIMITS.proseChars),
    agentId: step.signal.subagentId,
    callIds: call?.id ? [call.id] : alike,
    at: step.now,
  };
  step.emit('run.paused', data);
}

/** Ends some pauses, and shows the newest that is left. Gives whether the run has thereby gone on. */
function endPauses(step: Step, isOver: (pause: Pause) => boolean): boolean {
  const run = step.openRun;
  if (!run?.pause) return false;
  const left = pausesOf(run).filter((pause) => !isOver(pause));
  const shown = left.pop();
  if (shown && shown !== run.pause) step.emit('run.paused', { reason: shown.reason, question: shown.question });
  Object.assign(run, { pause: shown, earlierPauses: left });
  return !shown;
}

/** The signal's agent has ended its turn, so it waits for nothing any more. */
export function endOwnPauses(step: Step): void {
  if (endPauses(step, ({ agentId }) => agentId === step.signal.subagentId)) step.emit('run.resumed', {});
}

/**
 * A pause ends with its own call. A call that the person refuses never reports back, so it is also over once its agent
 * starts one that cannot have run beside it.
 */
export function followCall(step: Step, { kind, call }: CallSignal): void {
  const run = step.openRun;
  if (!run) return;
  const { id } = call;
  const starts = kind === 'call.starting';
  const look = lookOf(step, call);
  const others = (run.running ?? []).filter((each) =>
    starts && !call.readsOnly ? each.look !== look : each.id !== id,
  );
  run.running = starts && id ? [...others, { id, look }].slice(-MOST_RUNNING) : others;
  endPauses(step, ({ reason, agentId, callIds = [], at = 0 }) => {
    if (reason === 'rate_limit') return true;
    if (agentId !== step.signal.subagentId) return false;
    if (callIds.length === 0) return true;
    if (starts) return !call.readsOnly || step.now - at > SAME_BATCH_MS;
    return !others.some((each) => callIds.includes(each.id));
  });
}
