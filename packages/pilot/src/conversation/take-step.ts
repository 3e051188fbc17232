import { endSubagent, endTurn, failTurn, noteDialog, noteIdle, noteInterrupt, noteLimit } from './endings.ts';
import { reportTree } from './runs.ts';
import { afterCall, askPermission, beforeCall, noteRefusal, settleStrayCalls } from './seated-calls.ts';
import { endSession, startSession, takePrompt } from './session.ts';
import type { Signal, SignalOf } from './signal.ts';
import type { Step } from './step.ts';
import { reportUsage } from './usage.ts';

/** Being heard from is all that these mean. */
const nothingMore = (): void => {};

const HANDLERS: { [Kind in Signal['kind']]: (step: Step, signal: SignalOf<Kind>) => void } = {
  'session.started': startSession,
  'session.ended': endSession,
  prompt: takePrompt,
  'call.starting': beforeCall,
  'call.finished': afterCall,
  'call.refused': noteRefusal,
  'permission.asked': askPermission,
  dialog: noteDialog,
  'limit.reached': noteLimit,
  'turn.ended': endTurn,
  'turn.failed': failTurn,
  'turn.interrupted': noteInterrupt,
  idle: noteIdle,
  'subagent.started': nothingMore,
  'subagent.ended': endSubagent,
  contact: nothingMore,
};

/** Only these show that an ended conversation is back. Anything else is a straggler. */
const REVIVING: Signal['kind'][] = ['session.started', 'prompt'];

/**
 * Decides what one signal means, and brings the step's conversation up to date. It asks no file, clock or server.
 * `abandonedRunId` is a run that the seat's last holder left open.
 */
export function takeStep(step: Step, abandonedRunId?: string): void {
  const { signal, conversation, evidence } = step;
  if (abandonedRunId) {
    const stopReason = 'Its conversation was silent for a day, and another took the seat.';
    step.reporter.endRun({ runId: abandonedRunId, outcome: 'cancelled', stopReason }, undefined);
  }
  if (conversation.ended ? REVIVING.includes(signal.kind) : !conversation.connected) step.announce();
  if (evidence.inbox) conversation.config = evidence.inbox.config;
  const { subagentId } = signal;
  if (subagentId && (signal.kind === 'subagent.started' || subagentId in conversation.subagents)) {
    conversation.subagents[subagentId] = step.now;
  }
  for (const id of (subagentId && conversation.workflows) || []) {
    if (id in conversation.subagents) conversation.subagents[id] = step.now;
  }
  reportUsage(step);
  settleStrayCalls(step);
  for (const seen of evidence.unseen ?? []) step.reporter.recordActs(seen, conversation.run?.id);
  if (signal.kind === 'session.ended' && !conversation.ended) reportTree(step);
  handle(step, signal.kind, signal);
  // Every look is told, even where the signal itself asked for nothing.
  if (!conversation.ended) reportTree(step);
}

function handle<Kind extends Signal['kind']>(step: Step, kind: Kind, signal: SignalOf<Kind>): void {
  HANDLERS[kind](step, signal);
}
