import type { Inbox, PilotEvent } from '@muster/domain';
import { codexExitCode } from '../clients/codex/transcript.ts';
import { asRecord, asText, type Hook, type ToolCall } from '../clients/common/hook-payload.ts';
import {
  type Act,
  declaredWork,
  observedActs,
  plannedActs,
  simpleCommands,
  WORK_OUTCOMES,
  workEvent,
} from '../evidence/acts/index.ts';
import { toolActs } from '../evidence/calls/mcp-acts.ts';
import { exitCodeOf, folderOf, mayChangeTree, mcpName, outputOf, shellCommandOf } from '../evidence/calls/tool-call.ts';
import { probeTree, type TreeSnapshot } from '../evidence/git/index.ts';
import type { Conversation, OpenCall } from '../state/conversation.ts';
import type { Seats } from '../state/seats.ts';

export interface CallResult {
  ok?: boolean;
  acts: Act[];
  /** The words of each simple command in it. */
  commands: string[][];
  declaredWork: PilotEvent[];
}

/** All that is slow to learn. It is gathered before the seat is locked, so that hooks never wait on each other's git. */
export interface Evidence {
  probe?: { snapshot: TreeSnapshot; probedAt: number };
  inbox?: Inbox;
  /** What the call about to be made would do; looked up only where authority is enforced. */
  planned?: Act[];
  result?: CallResult;
  /** The acts of calls that never reported back, by the call's id. */
  strays?: Map<string, Act[]>;
}

const TURN_EDGES = ['SessionStart', 'UserPromptSubmit', 'Stop', 'StopFailure', 'Interrupt', 'SessionEnd'];

export const isToolResult = ({ event }: Hook): boolean => event === 'PostToolUse' || event === 'PostToolUseFailure';
const isTurnEdge = (hook: Hook): boolean => TURN_EDGES.includes(hook.event) || hook.cause === 'idle_prompt';

export async function probeIfDue(hook: Hook, seats: Seats, deadline: number): Promise<Evidence['probe']> {
  const due = isToolResult(hook) ? hook.tool && mayChangeTree(hook.tool) : isTurnEdge(hook);
  if (!due) return undefined;
  const probedAt = Date.now();
  return { probedAt, snapshot: await probeTree(seats.checkout, { cacheFile: seats.hashCacheFile, deadline }) };
}

export async function plannedActsOf({ tool, cwd }: Hook, deadline: number): Promise<Act[]> {
  const command = tool && shellCommandOf(tool);
  if (!command) return tool ? toolActs(tool, null) : [];
  return plannedActs({ command, cwd: folderOf(tool, cwd), deadline });
}

/** `begun` has the folder that the command started in; the payload has the one where a `cd` left it. */
export async function resultOf(hook: Hook, begun: OpenCall | undefined, deadline: number): Promise<Evidence['result']> {
  const { tool } = hook;
  if (!tool || !isToolResult(hook)) return undefined;
  const command = shellCommandOf(tool);
  if (!command) {
    const ok = hook.event === 'PostToolUse' && asRecord(tool.response).isError !== true;
    return { acts: toolActs(tool, ok || null), commands: [], declaredWork: ok ? workReported(tool) : [] };
  }
  const exitCode = exitCodeOf(hook, tool);
  const cwd = begun?.cwd ?? folderOf(tool, hook.cwd);
  const output = outputOf(hook, tool);
  return {
    ok: exitCode === undefined ? undefined : exitCode === 0,
    acts: await observedActs({ command, cwd, exitCode, output, startedAt: begun?.startedAt, deadline }),
    commands: simpleCommands(command).map(({ argv }) => argv),
    declaredWork: declaredWork(command),
  };
}

/** An interrupted command gives no result, nor does one that outlives Codex's wait, yet either may have pushed. */
export async function strayActs(
  hook: Hook,
  known: Conversation | undefined,
  deadline: number,
): Promise<Evidence['strays']> {
  const strays = new Map<string, Act[]>();
  if (!known || !isTurnEdge(hook) || hook.cause === 'compact') return strays;
  for (const [id, { command, cwd, startedAt, agentId, asked, settled }] of Object.entries(known.calls)) {
    if (settled || (agentId && agentId in known.subagents && hook.event !== 'SessionEnd')) continue;
    const exitCode = hook.client === 'codex' ? codexExitCode(hook.transcript, id) : undefined;
    const acts = await observedActs({ command, cwd, exitCode, startedAt, deadline });
    strays.set(id, asked && exitCode === undefined ? doneBySomeone(acts) : acts);
  }
  return strays;
}

/** A call that waited for permission may never have run, and the person who was asked may have done it by hand. */
const doneBySomeone = (acts: Act[]): Act[] => acts.filter(({ ok }) => ok).map((act) => ({ ...act, ok: null }));

export function workReported(tool: ToolCall): PilotEvent[] {
  const { key: given, title, url } = tool.input;
  const key = typeof given === 'number' ? `#${given}` : asText(given);
  if (mcpName(tool) !== 'report_work' || !key) return [];
  const outcome = WORK_OUTCOMES.find((known) => known === tool.input.outcome);
  return [workEvent(key, { title: asText(title), url: asText(url), outcome })];
}
