import { brief, REPORT_WORK_HINT } from './briefing.ts';
import { answerWakeCall, deliverPrompts, enforceHalt, noteStops, WAKE_CALL } from './orders.ts';
import { endStrandedRun, startRun } from './runs.ts';
import type { Step } from './step.ts';
import { reportTree } from './tree.ts';
import { reportCost } from './usage.ts';
import { claimPrompted, itemsNamedIn } from './work-item.ts';

/** How Claude Code tells the model that background work has ended. No person wrote it. */
const CLIENT_NOTICE = /^\s*<task-notification>/;

export function startSession(step: Step): void {
  if (step.hook.cause !== 'compact') {
    endStrandedRun(step, 'The client restarted before the turn ended.');
    step.conversation.subagents = {};
    reportCost(step);
  }
  reportTree(step);
  if (step.options.canReportWork) step.reply.context.push(REPORT_WORK_HINT);
  step.conversation.briefed = undefined;
  brief(step);
}

export function takePrompt(step: Step): void {
  if (step.hook.prompt?.includes(WAKE_CALL)) wakeUp(step);
  else beginTurn(step);
}

function wakeUp(step: Step): void {
  const { conversation, openRun } = step;
  // A halt belongs to the turn that was stopped.
  if (conversation.run && !openRun) conversation.run.halt = undefined;
  noteStops(step);
  brief(step);
  if (!openRun) answerWakeCall(step);
  deliverPrompts(step);
}

function beginTurn(step: Step): void {
  const { hook, conversation, openRun } = step;
  const prompt = hook.prompt ?? '';
  const isNotice = CLIENT_NOTICE.test(prompt);
  if (isNotice && enforceHalt(step)) return;
  const named = isNotice ? [] : itemsNamedIn(step, prompt);
  const midTurn = openRun && !openRun.turnOver && (isNotice || (hook.turnId && hook.turnId === openRun.turnId));
  if (midTurn) {
    claimPrompted(step, named);
  } else {
    endStrandedRun(step, 'A new prompt came before the turn ended.');
    const objective = isNotice ? conversation.run?.objective : step.words(prompt);
    startRun(step, { objective: objective ?? '(prompt not sent)', named });
  }
  if (!isNotice && step.words(prompt)) step.emit('message.recorded', { role: 'user', text: prompt });
  noteStops(step);
  brief(step);
  deliverPrompts(step);
}

export function endSession(step: Step): void {
  endStrandedRun(step, 'The session ended before the turn did.');
  reportCost(step);
  step.emit('agent.disconnected', { reason: `The session ended (${step.hook.cause ?? 'other'}).` });
  Object.assign(step.conversation, { connected: false, ended: true, subagents: {} });
}
