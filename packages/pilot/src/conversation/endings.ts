import { carryOn, noteStops } from './orders.ts';
import { resetTime } from './reset-time.ts';
import { endRun, endStrandedRun, hasLiveSubagents, pauseRun } from './runs.ts';
import type { Step } from './step.ts';
import { reportTree } from './tree.ts';

const USAGE_LIMIT = /rate.?limit|usage limit|\b429\b/i;
const NEEDS_A_PERSON = ['authentication_failed', 'billing_error'];

export function endTurn(step: Step): void {
  const { hook, conversation } = step;
  const answer = step.words(hook.answer);
  if (answer) step.emit('message.recorded', { runId: conversation.run?.id, role: 'assistant', text: answer });
  if (hook.runningSubagents) {
    conversation.subagents = Object.fromEntries(hook.runningSubagents.map((id) => [id, step.now]));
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
  delete step.conversation.subagents[step.hook.agentId ?? ''];
  if (run?.pause?.agentId && run.pause.agentId === step.hook.agentId) {
    run.pause = undefined;
    step.emit('run.resumed', {});
  }
  if (run?.turnOver && !hasLiveSubagents(step)) endStrandedRun(step, 'The last sub-agent ended.');
}

/** Claude Code has given the turn up. Codex reports each failed request, and may yet try again. */
export function noteFailure(step: Step): void {
  const { error = '', answer, event } = step.hook;
  const message = answer ?? error;
  if (USAGE_LIMIT.test(error)) {
    reportTree(step);
    pauseRun(step, { reason: 'rate_limit', until: resetTime(message, step.now) });
  } else if (event === 'StopFailure' && !step.hook.agentId) {
    endRun(step, { outcome: NEEDS_A_PERSON.includes(error) ? 'needs_human' : 'failed', stopReason: message });
  }
}

export function noteInterrupt(step: Step): void {
  if (!step.hook.agentId) endStrandedRun(step, 'The turn was interrupted.');
  else endSubagent(step);
}

export function noteNotification(step: Step): void {
  const { cause, message } = step.hook;
  const pause = step.openRun?.pause;
  if (cause === 'idle_prompt') {
    if (pause?.reason !== 'rate_limit' && !hasLiveSubagents(step)) endStrandedRun(step, 'The turn was interrupted.');
  } else if (cause === 'elicitation_dialog') {
    pauseRun(step, { reason: 'question', question: step.words(message) });
  } else if (cause === 'permission_prompt' && !pause) {
    pauseRun(step, { reason: 'permission', question: message });
  }
}
