import { cleanProse, type MergeAuthority } from '@muster/domain';
import type { CallResult } from '../evidence/calls/judge.ts';
import { questionForLead } from '../evidence/calls/question.ts';
import { type CallSignal, describeCall, isLeadTool, type ToolCall } from '../evidence/calls/tool-call.ts';
import { referenceInCommand } from '../evidence/references/command.ts';
import { enforcedAuthority, reportActs, reportProgress } from './calls.ts';
import { brief, deliverPrompts, enforceHalt, noteStops } from './orders.ts';
import { followCall, pauseRun } from './pauses.ts';
import { reportTree, startRun } from './runs.ts';
import type { SignalOf } from './signal.ts';
import type { Step } from './step.ts';
import { declare, NO_ITEMS, repositoryOf, takeItem } from './work-item.ts';

const MAX_OPEN_CALLS = 20;
const REMEMBERED_CHARS = 8000;

export function beforeCall(step: Step, signal: SignalOf<'call.starting'>): void {
  const { call } = signal;
  if (isLeadTool(call)) noteActingAsLead(step);
  noteStops(step);
  if (enforceHalt(step)) return;
  continueEndedTurn(step);
  progress(step, signal);
  step.reply.deny = reportActs(step.reporter, signal, { ...step.evidence, authority: authorityOf(step) });
  if (step.reply.deny) return;
  rememberCall(step, call);
  brief(step);
  // The model would not see a prompt until the question had been answered.
  if (call.question) pauseRun(step, { reason: 'question', question: step.words(call.question) }, call);
  else deliverPrompts(step);
}

/** Nothing is said to be denied that the client would run all the same. */
const authorityOf = ({ can, conversation }: Step): MergeAuthority | undefined =>
  can.deny ? enforcedAuthority(conversation.config) : undefined;

function rememberCall({ conversation, signal, now }: Step, { id, command, cwd }: ToolCall): void {
  if (!command || !id) return;
  const open = { command: cleanProse(command, REMEMBERED_CHARS), cwd, startedAt: now, agentId: signal.subagentId };
  const others = Object.entries(conversation.calls).slice(1 - MAX_OPEN_CALLS);
  conversation.calls = Object.fromEntries([...others, [id, open]]);
}

export function askPermission(step: Step, { call }: SignalOf<'permission.asked'>): void {
  if (call.question) return;
  const command = cleanProse(call.command ?? '', REMEMBERED_CHARS);
  const begun = Object.values(step.conversation.calls).findLast((open) => open.command === command);
  if (begun) begun.asked = true;
  pauseRun(step, { reason: 'permission', question: `Allow ${describeCall(call)}?` }, call);
}

export function noteRefusal(step: Step, signal: SignalOf<'call.refused'>): void {
  progress(step, signal);
  closeCall(step, signal);
}

function closeCall(step: Step, signal: CallSignal): void {
  const { conversation, evidence, reporter } = step;
  const id = signal.call.id ?? '';
  const context = { ...evidence, authority: authorityOf(step), runId: conversation.run?.id };
  if (!conversation.calls[id]?.settled) reportActs(reporter, signal, context);
  delete conversation.calls[id];
}

export function afterCall(step: Step, signal: SignalOf<'call.finished'>): void {
  const { result } = step.evidence;
  const { ok, commands = [], declaredWork = [] } = result ?? {};
  // A check follows its snapshot, so that what it wrote itself does not outdate it.
  if (result?.check) reportTree(step);
  progress(step, signal, result);
  closeCall(step, signal);
  for (const argv of commands) {
    if (argv[0] === 'muster' && argv[1] === 'tool') noteActingAsLead(step);
    const item = referenceInCommand(argv, repositoryOf(step));
    if (item && ok !== false && step.openRun) takeItem(step, item, 'command');
  }
  for (const event of declaredWork) if (step.openRun || event.type !== 'work.started') declare(step, event);
  const question = questionForLead(signal);
  if (question) step.emit('question.asked', { question });
  reportTree(step);
  noteStops(step);
  if (enforceHalt(step) || signal.replyIgnored) return;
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

/** Another program's hook can keep a turn going, and only the next call shows it. */
function continueEndedTurn(step: Step): void {
  const { run, ended } = step.conversation;
  if (run?.turnOver && !run.open && !ended && !step.signal.subagentId)
    startRun(step, { objective: run.objective, named: NO_ITEMS });
}

/** Progress would end a pause on the server, so none is reported while one holds. */
function progress(step: Step, signal: CallSignal, result?: CallResult): void {
  const run = step.openRun;
  followCall(step, signal);
  if (!run || run.pause) return;
  if (!step.signal.subagentId) run.turnOver = false;
  if (!step.signal.subagentId && !step.can.countsPastCalls) run.blocksInARow = 0;
  reportProgress(step.reporter, signal, result);
}

function noteActingAsLead(step: Step): void {
  if (step.conversation.actsAsLead) return;
  step.conversation.actsAsLead = true;
  if (step.conversation.item?.source === 'prompt') step.conversation.item = undefined;
  step.announce();
}
