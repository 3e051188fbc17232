import { declaredWork, type WorkEvent } from '../acts/declared-work.ts';
import { type Act, observedActs, plannedActs } from '../acts/record.ts';
import { simpleCommands } from '../shell/simple-commands.ts';
import { mcpActs, workReported } from './mcp.ts';
import type { CallEnding, CallSignal, ToolCall } from './tool-call.ts';

/** What a call that has ended is known to have done. */
export interface CallResult {
  /** Whether its command exited with 0, where that is known. */
  ok?: boolean;
  acts: Act[];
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
  planned?: Act[];
  result?: CallResult;
}

interface Inquiry {
  start?: CallStart;
  /** A call that is starting may be refused, so its acts are worth looking up. */
  guarded: boolean;
  deadline?: number;
}

/** Judges a call, whichever client made it and however Muster heard of it. */
export async function gatherCallEvidence(
  signal: CallSignal,
  { start, guarded, deadline }: Inquiry,
): Promise<CallEvidence> {
  if (signal.kind === 'call.finished') return { result: await judgeCall(signal.call, signal.ending, start, deadline) };
  return guarded || signal.kind === 'call.refused' ? { planned: await planCall(signal.call, deadline) } : {};
}

async function planCall({ command, cwd, mcp }: ToolCall, deadline?: number): Promise<Act[]> {
  if (command) return plannedActs({ command, cwd, deadline });
  return mcp ? mcpActs(mcp, null) : [];
}

async function judgeCall(
  { command, cwd, mcp }: ToolCall,
  { succeeded, exitCode, output }: CallEnding,
  start: CallStart | undefined,
  deadline?: number,
): Promise<CallResult> {
  if (!command) {
    const acts = mcp ? mcpActs(mcp, succeeded || null) : [];
    return { acts, commands: [], declaredWork: mcp && succeeded ? workReported(mcp) : [] };
  }
  return {
    ok: exitCode === undefined ? undefined : exitCode === 0,
    acts: await observedActs({
      command,
      cwd: start?.cwd ?? cwd,
      startedAt: start?.startedAt,
      exitCode,
      output,
      deadline,
    }),
    commands: simpleCommands(command).map(({ argv }) => argv),
    declaredWork: declaredWork(command),
  };
}
