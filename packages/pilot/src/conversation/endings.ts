import { LIMITS } from '@muster/domain';
import { fingerprint } from '../system/fingerprint.ts';
import { carryOn, noteStops } from './orders.ts';
import { endOwnPauses, pauseRun } from './pauses.ts';
import { endRun, endStrandedRun, hasLiveSubagents, reportTree } from './runs.ts';
import type { SignalOf } from './signal.ts';
import type { Step } from './step.ts';

export function endTurn(step: Step, signal: SignalOf<'turn.ended'>): void {
  const { conversation } = step;
  const answer = step.words(signal.answer);
  if (answer) step.emit('message.recorded', { runId: conversation.run?.id, role: 'assistant', text: answer });
  noteWhatGoesOn(step, signal);
  reportTree(step);
  const run = step.openRun;
  // A stop first heard of now came too late to cut anything short.
  const cutShort = run?.halt;
  noteStops(step);
  endOwnPauses(step);
  if (run && !run.halt && carryOn(step, 'prompt')) return;
  if (run) run.turnOver = true;
  if (run && hasLiveSubagents(step)) {
    if (!run.pause)
      step.emit('run.progressed', { note: 'The turn has ended; a sub-agent or a workflow is still at work.' });
    return;
  }
  endRun(step, { outcome: 'completed', ...cutShort, summary: answer });
  if (!carryOn(step, 'prompt')) carryOn(step, 'goal');
}

function noteWhatGoesOn(step: Step, { runningSubagents, workflows = [], background }: SignalOf<'turn.ended'>): void {
  const { conversation } = step;
  if (runningSubagents) {
    conversation.subagents = Object.fromEntries([...runningSubagents, ...workflows].map((id) => [id, step.now]));
    conversation.workflows = workflows;
  }
  if (!background) return;
  const commands = background.slice(0, LIMITS.backgroundCommands);
  const digest = commands.length > 0 ? fingerprint(JSON.stringify(commands)) : undefined;
  if (digest !== conversation.background) step.emit('background.listed', { commands });
  conversation.background = digest;
}

export function endSubagent(step: Step): void {
  const run = step.openRun;
  delete step.conversation.subagents[step.signal.subagentId ?? ''];
  if (step.signal.subagentId) endOwnPauses(step);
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
