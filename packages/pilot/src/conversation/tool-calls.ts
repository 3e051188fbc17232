import { cleanProse } from '@muster/domain';
import type { ToolCall } from '../clients/common/hook-payload.ts';
import {
  describeCall,
  folderOf,
  isLeadTool,
  isQuestion,
  questionOf,
  shellCommandOf,
} from '../evidence/calls/tool-call.ts';
import { referenceInCommand } from '../evidence/references/command.ts';
import { announce } from './announce.ts';
import { denyBeyond } from './authority.ts';
import { brief } from './briefing.ts';
import { deliverPrompts, enforceHalt, noteStops } from './orders.ts';
import { pauseRun, startRun } from './runs.ts';
import type { Step } from './step.ts';
import { reportTree } from './tree.ts';
import { claim, declare, repositoryOf } from './work-item.ts';

const MAX_OPEN_CALLS = 20;
const REMEMBERED_CHARS = 8000;

export function beforeTool(step: Step, tool: ToolCall): void {
  const { hook, conversation, evidence } = step;
  if (isLeadTool(tool)) noteActingAsLead(step);
  noteStops(step);
  if (enforceHalt(step)) return;
  continueEndedTurn(step);
  progress(step, tool);
  const { enforceAuthority, mergeAuthority } = conversation.config;
  const denial = enforceAuthority ? denyBeyond(mergeAuthority, evidence.planned ?? []) : undefined;
  if (denial) {
    step.reply.deny = denial.reason;
    for (const attempt of denial.attempts) step.emit('act.recorded', attempt);
    return;
  }
  const command = shellCommandOf(tool);
  if (command && tool.id) {
    const call = { command: cleanProse(command, REMEMBERED_CHARS), cwd: folderOf(tool, hook.cwd) };
    const others = Object.entries(conversation.calls).slice(1 - MAX_OPEN_CALLS);
    conversation.calls = Object.fromEntries([
      ...others,
      [tool.id, { ...call, startedAt: step.now, agentId: hook.agentId }],
    ]);
  }
  brief(step);
  // The model would not see a prompt until the question had been answered.
  if (isQuestion(tool)) pauseRun(step, { reason: 'question', question: step.words(questionOf(tool)) });
  else deliverPrompts(step);
}

export function askPermission(step: Step, tool: ToolCall): void {
  if (isQuestion(tool)) return;
  const command = cleanProse(shellCommandOf(tool) ?? '', REMEMBERED_CHARS);
  const call = Object.values(step.conversation.calls).findLast((open) => open.command === command);
  if (call) call.asked = true;
  pauseRun(step, { reason: 'permission', question: `Allow ${describeCall(tool)}?` });
}

export function afterTool(step: Step, tool: ToolCall): void {
  const { conversation, evidence } = step;
  const { ok, acts = [], commands = [], declaredWork = [] } = evidence.result ?? {};
  const settled = conversation.calls[tool.id ?? '']?.settled;
  delete conversation.calls[tool.id ?? ''];
  progress(step, tool, { command: shellCommandOf(tool), ok });
  if (!settled) for (const act of acts) step.emit('act.recorded', { runId: conversation.run?.id, ...act });
  for (const argv of commands) {
    if (argv[0] === 'muster' && argv[1] === 'tool') noteActingAsLead(step);
    const item = referenceInCommand(argv, repositoryOf(step));
    if (item && ok !== false && step.openRun) claim(step, item, 'command');
  }
  for (const event of declaredWork) if (step.openRun || event.type !== 'work.started') declare(step, event);
  reportTree(step);
  noteStops(step);
  if (enforceHalt(step) || step.hook.event !== 'PostToolUse') return;
  brief(step);
  deliverPrompts(step);
}

/** Records the acts of calls that never reported back. */
export function settleStrayCalls(step: Step): void {
  for (const [id, acts] of step.evidence.strays ?? []) {
    const call = step.conversation.calls[id];
    if (!call || call.settled) continue;
    if (acts.length > 0) call.settled = true;
    else delete step.conversation.calls[id];
    for (const act of acts) step.emit('act.recorded', { runId: step.conversation.run?.id, ...act });
  }
}

/** Another program's Stop hook can keep a turn going, and only the next call shows it. */
function continueEndedTurn(step: Step): void {
  const { run, ended } = step.conversation;
  if (run?.turnOver && !run.open && !ended && !step.hook.agentId)
    startRun(step, { objective: run.objective, named: [] });
}

/** One agent's work does not answer the question that another has put. */
function progress(step: Step, tool: ToolCall, result: { command?: string; ok?: boolean } = {}): void {
  const run = step.openRun;
  const asking = run?.pause && run.pause.reason !== 'rate_limit';
  if (!run || (asking && run.pause?.agentId !== step.hook.agentId)) return;
  run.pause = undefined;
  if (!step.hook.agentId) Object.assign(run, { blocksInARow: 0, turnOver: false });
  step.emit('run.progressed', { note: describeCall(tool), ...result });
}

function noteActingAsLead(step: Step): void {
  if (step.conversation.actsAsLead) return;
  step.conversation.actsAsLead = true;
  announce(step);
}
