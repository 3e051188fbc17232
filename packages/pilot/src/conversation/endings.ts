import { carryOn, noteStops } from './orders.ts';
import { endRun, endStrandedRun, hasLiveSubagents, pauseRun, reportTree } from './runs.ts';
import type { SignalOf } from './signal.ts';
import type { Step } from './step.ts';

export function endTurn(step: Step, signal: SignalOf<'turn.ended'>): void {
  const { conversation } = step;
  const answer = step.words(signal.answer);
  if (answer) step.emit('message.recorded', { runId: conversation.run?.id, role: 'assistant', text: answer });
  if (signal.runningSubagents) {
    conversation.subagents = Object.fromEntries(signal.runningSubagents.map((id) => [id, step.now]));
  }
  reportTree(step);
  const run = step.openRun;
  // A stop first heard of now came too late to cut anything short.
  const cutShort = run?.halt;
  noteStops(step);
  if (run?.pause && !run.pause.agentId) {
    run.pause = undefined;
    step.emit('run.resumed', {});
  }
  if (run && !run.halt && carryOn(step, 'prompt')) return;
  if (run) run.turnOver = true;
  if (run && hasLiveSubagents(step)) {
    if (!run.pause) step.emit('run.progressed', { note: 'The turn has ended; a sub-agent is still at work.' });
    return;
  }
  endRun(step, { outcome: 'completed', ...cutShort, summary: answer });
  if (!carryOn(step, 'prompt')) carryOn(step, 'goal');
}

export function endSubagent(step: Step): void {
  const run = step.openRun;
  delete step.conversation.subagents[step.signal.subagentId ?? ''];
  if (run?.pause?.agentId && run.pause.agentId === step.signal.subagentId) {
    run.pause = undefined;
    step.emit('run.resumed', {});
  }
  if (run?.turnOver && !hasLiveSubagents(step)) endStrandedRun(step, 'The last sub-agent ended.');
}

export function noteInterrupt(step: Step): void {
  if (!step.signal.subagentId) endStrandedRun(step, 'The turn was interrupted.');
  else endSubagent(step);
}

export function failTurn(step: Step, { reason, needsPerson, subagentId }: SignalOf<'turn.failed'>): void {
  if (!subagentId) endRun(step, { outcome: needsPerson ? 'needs_human' : 'failed', stopReason: reason });
}

export function noteLimit(step: Step, { until }: SignalOf<'limit.reached'>): void {
  reportTree(step);
  pauseRun(step, { reason: 'rate_limit', until });
}

/** A client that waits for a prompt has no turn under way, unless a limit or a sub-agent holds it up. */
export function noteIdle(step: Step): void {
  const limited = step.openRun?.pause?.reason === 'rate_limit';
  if (!limited && !hasLiveSubagents(step)) endStrandedRun(step, 'The turn was interrupted.');
}

export function noteDialog(step: Step, { about, text }: SignalOf<'dialog'>): void {
  if (about === 'question') pauseRun(step, { reason: 'question', question: step.words(text) });
  else if (!step.openRun?.pause) pauseRun(step, { reason: 'permission', question: text });
}
