import {
  answerWakeCall,
  brief,
  deliverPrompts,
  enforceHalt,
  noteStops,
  REPORT_WORK_HINT,
  WAKE_CALL,
} from './orders.ts';
import { endStrandedRun, reportTree, startRun } from './runs.ts';
import type { SignalOf } from './signal.ts';
import type { Step } from './step.ts';
import { reportCost } from './usage.ts';
import { itemsNamedIn, NO_ITEMS, takePromptedItem } from './work-item.ts';

const REPORTING = 'This session reports to Muster.';
const SERVER_AWAY =
  "Muster's server did not answer. This session's events wait on this machine until it does, and no order can arrive. `muster doctor` says why.";

export function startSession(step: Step, { compacted, withPrompt, contextIgnored }: SignalOf<'session.started'>): void {
  if (!compacted && !withPrompt) {
    endStrandedRun(step, 'The client restarted before the turn ended.');
    step.conversation.subagents = {};
    if (step.conversation.background) step.emit('background.listed', { commands: [] });
    step.conversation.background = undefined;
    if (step.evidence.serverAway) step.reply.notice = SERVER_AWAY;
    reportCost(step);
  }
  reportTree(step);
  step.conversation.briefed = undefined;
  if (contextIgnored) return;
  if (step.circumstances.canReportWork)
    step.reply.context.push(`${step.evidence.serverAway ? SERVER_AWAY : REPORTING} ${REPORT_WORK_HINT}`);
  brief(step);
}

export function takePrompt(step: Step, signal: SignalOf<'prompt'>): void {
  if (signal.subagentId) return;
  if (signal.text.includes(WAKE_CALL)) wakeUp(step);
  else beginTurn(step, signal);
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

function beginTurn(step: Step, { text, byClient, turnId }: SignalOf<'prompt'>): void {
  const { conversation, openRun } = step;
  if (byClient && enforceHalt(step)) return;
  const named = byClient ? NO_ITEMS : itemsNamedIn(step, text);
  const midTurn = openRun && !openRun.turnOver && (byClient || (turnId && turnId === openRun.turnId));
  if (midTurn) {
    takePromptedItem(step, named.asked);
  } else {
    endStrandedRun(step, 'A new prompt came before the turn ended.');
    const objective = byClient ? conversation.run?.objective : step.words(text);
    startRun(step, { objective: objective ?? '(prompt not sent)', named });
  }
  if (!byClient && step.words(text)) step.emit('message.recorded', { role: 'user', text });
  noteStops(step);
  brief(step);
  deliverPrompts(step);
}

export function endSession(step: Step, { reason = 'other' }: SignalOf<'session.ended'>): void {
  endStrandedRun(step, 'The session ended before the turn did.');
  reportCost(step);
  step.emit('agent.disconnected', { reason: `The session ended (${reason}).` });
  Object.assign(step.conversation, { connected: false, ended: true, subagents: {}, background: undefined });
}
