import { type AgentConfig, exceedsAuthority, type MergeAuthority } from '@muster/domain';
import type { Act, PlannedAct } from '../evidence/acts/act.ts';
import { stepsOfCommand } from '../evidence/calls/checks.ts';
import type { CallEvidence, CallResult } from '../evidence/calls/judge.ts';
import { questionForLead } from '../evidence/calls/question.ts';
import { type CallSignal, describeCall } from '../evidence/calls/tool-call.ts';
import type { Reporter } from '../reporter/reporter.ts';
import { fingerprint } from '../system/fingerprint.ts';

export interface CallContext extends CallEvidence {
  /** The authority that is enforced, if one is. */
  authority?: MergeAuthority;
  /** The run that the acts belong to, where that is not the open one. */
  runId?: string;
}

export const AUTHORITY_RULES: Partial<Record<MergeAuthority, string>> = {
  pr: 'You may push branches and open pull requests, but not merge or push to the trunk.',
  none: 'You may not push, or open or merge pull requests.',
};

export const enforcedAuthority = (
  config: Pick<AgentConfig, 'enforceAuthority' | 'mergeAuthority'>,
): MergeAuthority | undefined => (config.enforceAuthority ? config.mergeAuthority : undefined);

/** Where a client gives only a command's output, that stands for all that the call was given and gave. */
function digestOf(signal: CallSignal): string | undefined {
  if (signal.kind !== 'call.finished') return undefined;
  const { digest, exitCode, output } = signal.ending;
  const { command } = signal.call;
  return digest ?? (command && output !== undefined ? fingerprint(`${command}\n${exitCode}\n${output}`) : undefined);
}

export function reportProgress(reporter: Reporter, signal: CallSignal, result?: CallResult): void {
  const { call } = signal;
  const steps = result && call.command ? stepsOfCommand(call.command, result) : [{}];
  for (const step of steps) {
    const digest = step === steps.at(-1) ? digestOf(signal) : undefined;
    reporter.emit('run.progressed', { note: describeCall(call), result: digest, ...step });
  }
}

/**
 * Records the acts of a call, whether a hook or an engine's stream told of it. Gives the reason for the model where a
 * call that is about to start must be refused.
 */
export function reportActs(reporter: Reporter, signal: CallSignal, context: CallContext): string | undefined {
  const { planned = [], result, authority, runId } = context;
  const record = (acts: Act[]): void => reporter.recordActs({ acts }, runId);
  const rule = authority && AUTHORITY_RULES[authority];
  const beyond = planned.filter((act) => exceedsAuthority(act, authority) || (rule && act.untold));
  if (signal.kind === 'call.finished' && result) reporter.recordActs(result, runId);
  // Muster's own hook has recorded what it denied.
  if (signal.kind === 'call.refused' && !(signal.byHook && beyond.length > 0)) record(planned.map(denied));
  if (signal.kind !== 'call.starting' || beyond.length === 0) return undefined;
  record(beyond.map(denied));
  const kinds = [...new Set(beyond.map((act) => act.kind))].join(', ');
  const advice = beyond.some((act) => exceedsAuthority(act, authority))
    ? 'Do not work around this; say what is left for someone who may.'
    : `Muster cannot tell whether this pushes to the trunk: ${beyond[0]?.untold}. Run any push as a short command of its own, and name its remote and branch.`;
  return `Muster refused this call (${kinds}), and none of it ran. ${rule} ${advice}`;
}

/** Whether a client's account of a denied call quotes the reason that Muster gave. */
export const isMusterRefusal = (text: string): boolean => text.includes('Muster refused this call');

const denied = ({ untold, ...act }: PlannedAct): Act => ({
  ...act,
  ok: false,
  summary: `Denied before it ran: ${act.summary}${untold ? ` (target unknown: ${untold})` : ''}`,
});

/** All that is said of a call in a run that `muster run`, the SDK or the loop has opened, where no seat is held. */
export function reportCallInRun(reporter: Reporter, signal: CallSignal, context: CallContext): string | undefined {
  const { result } = context;
  if (signal.kind !== 'call.refused') reportProgress(reporter, signal, result);
  const denial = reportActs(reporter, signal, context);
  // `muster report work` reports to the run by itself.
  if (!signal.call.command) for (const { type, data } of result?.declaredWork ?? []) reporter.emit(type, data);
  const question = questionForLead(signal);
  if (question) reporter.emit('question.asked', { question });
  return denial;
}
