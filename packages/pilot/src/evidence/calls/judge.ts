import type { PlannedAct } from '../acts/act.ts';
import { declaredWork, type WorkEvent } from '../acts/declared-work.ts';
import type { PushLedger } from '../acts/push-ledger.ts';
import { type Observation, observeCommand, plannedActs } from '../acts/record.ts';
import { simpleCommands } from '../shell/simple-commands.ts';
import { type Check, checkIn } from './checks.ts';
import { commandsOfTool, mcpActs, workReported } from './mcp.ts';
import { closeStretch, openStretch } from './stretches.ts';
import type { CallEnding, CallSignal, ToolCall } from './tool-call.ts';

/** What a call that has ended is known to have done. */
export interface CallResult extends Observation {
  /** Whether its command exited with 0, where that is known. */
  ok?: boolean;
  /** Set if it ran a test or a build. */
  check?: Check;
  /** The words of each simple command in it. */
  commands: string[][];
  declaredWork: WorkEvent[];
}

/** Where and when a call began. A client may report the folder in which a `cd` left it. */
export interface CallStart {
  cwd: string;
  startedAt: number;
}

/** What git and the text of a call say of it. */
export interface CallEvidence {
  /** What a call that has not run would do. Before a call, it is looked up only where authority is enforced. */
  planned?: PlannedAct[];
  result?: CallResult;
}

interface Inquiry {
  start?: CallStart;
  /** A call that is starting may be refused, so its acts are worth looking up. */
  guarded: boolean;
  deadline?: number;
  /** Without it, no push is looked for that the call does not name. */
  ledger?: PushLedger;
  /** How far back to look for pushes, where the call's start is known only roughly. */
  since?: number;
}

/** Judges a call, whichever client made it and however Muster heard of it. */
export async function gatherCallEvidence(signal: CallSignal, inquiry: Inquiry): Promise<CallEvidence> {
  const { call } = signal;
  const { guarded, deadline, ledger } = inquiry;
  if (signal.kind === 'call.finished') return { result: await judgeCall(call, signal.ending, inquiry) };
  if (signal.kind === 'call.refused') ledger?.end(call.id ?? '');
  else if (ledger) openStretch(ledger, call);
  return guarded || signal.kind === 'call.refused' ? { planned: await planCall(call, deadline) } : {};
}

async function planCall({ command, cwd, mcp }: ToolCall, deadline?: number): Promise<PlannedAct[]> {
  const line = command ?? (mcp && commandsOfTool(mcp));
  return line ? plannedActs({ command: line, cwd, deadline }) : mcp ? mcpActs(mcp, {}) : [];
}

async function judgeCall(call: ToolCall, ending: CallEnding, inquiry: Inquiry): Promise<CallResult> {
  const { command = '', mcp } = call;
  const { succeeded, exitCode, output } = ending;
  const { start, deadline, ledger } = inquiry;
  const cwd = start?.cwd ?? call.cwd;
  const watch = ledger && closeStretch(ledger, { ...call, cwd }, inquiry.since ?? start?.startedAt);
  const startedAt = start?.startedAt ?? watch?.since;
  const seen = await observeCommand({ command, cwd, startedAt, exitCode, output, deadline }, watch);
  if (!command) {
    const acts = [...(mcp ? mcpActs(mcp, ending) : []), ...seen.acts];
    return { ...seen, acts, commands: [], declaredWork: mcp && succeeded ? workReported(mcp) : [] };
  }
  const commands = simpleCommands(command);
  return {
    ...seen,
    ok: exitCode === undefined ? undefined : exitCode === 0,
    check: checkIn(commands, exitCode),
    commands: commands.map(({ argv }) => argv),
    declaredWork: declaredWork(command),
  };
}
