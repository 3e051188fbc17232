import type { ToolCall } from '../clients/common/hook-payload.ts';
import { announce } from './announce.ts';
import { endSubagent, endTurn, noteFailure, noteInterrupt, noteNotification } from './endings.ts';
import { endSession, startSession, takePrompt } from './session.ts';
import type { Step } from './step.ts';
import { afterTool, askPermission, beforeTool, settleStrayCalls } from './tool-calls.ts';
import { reportUsage } from './usage.ts';

type Handler = (step: Step) => void;

const withTool =
  (handle: (step: Step, tool: ToolCall) => void): Handler =>
  (step) =>
    step.hook.tool && handle(step, step.hook.tool);

export const HANDLERS = new Map<string, Handler>([
  ['SessionStart', startSession],
  ['UserPromptSubmit', (step) => step.hook.agentId ?? takePrompt(step)],
  ['PreToolUse', withTool(beforeTool)],
  ['PermissionRequest', withTool(askPermission)],
  ['PostToolUse', withTool(afterTool)],
  ['PostToolUseFailure', withTool(afterTool)],
  ['Notification', noteNotification],
  // Being heard from is all that starts a sub-agent.
  ['SubagentStart', () => {}],
  ['SubagentStop', endSubagent],
  ['Stop', endTurn],
  ['StopFailure', noteFailure],
  ['PostModelRequest', noteFailure],
  ['Interrupt', noteInterrupt],
  ['SessionEnd', endSession],
]);

/** Only these show that an ended conversation is back. Anything else is a straggler. */
const REVIVING = ['SessionStart', 'UserPromptSubmit'];

/** Decides what one hook means. It is synchronous, because it runs while the seat is locked. */
export function takeStep(step: Step, abandonedRunId?: string): void {
  const { hook, conversation, evidence } = step;
  if (abandonedRunId) {
    const stopReason = 'Its conversation was silent for a day, and another took the seat.';
    step.emit('run.ended', { runId: abandonedRunId, outcome: 'cancelled', stopReason });
  }
  if (conversation.ended ? REVIVING.includes(hook.event) : !conversation.connected) announce(step);
  if (evidence.inbox) conversation.config = evidence.inbox.config;
  if (hook.agentId && (hook.event === 'SubagentStart' || hook.agentId in conversation.subagents)) {
    conversation.subagents[hook.agentId] = step.now;
  }
  reportUsage(step);
  settleStrayCalls(step);
  HANDLERS.get(hook.event)?.(step);
}
