import { randomUUID } from 'node:crypto';
import { LONGEST_CALL_MS, type PushLedger } from '../acts/push-ledger.ts';
import { mayPush, type Observation, observeCommand } from '../acts/record.ts';
import type { Watch } from '../acts/unseen-pushes.ts';
import { findCheckout } from '../git/checkout.ts';
import { readLine } from '../shell/simple-commands.ts';
import { foldersOfTool } from './mcp.ts';
import { reachOf } from './reach.ts';
import { mayChangeTree, PILOT_TOOLS, type ToolCall } from './tool-call.ts';

// The time from a call's start to its end is the stretch in which a push counts as that call's.

/** Tools that wait for a sub-agent, whose own calls are heard one by one. */
const DELEGATES = /^(?:task|agent|workflow|skill|\w*_agents?)$/i;
const TYPED_PUSH = /\bgit\b.{0,200}\bpush\b/;

function callMayPush(call: ToolCall): boolean {
  if (call.command) return mayPush(call.command);
  if (call.mcp) return mayChangeTree(call) && !PILOT_TOOLS.includes(call.mcp.tool);
  return mayChangeTree(call) && call.files.length === 0 && !call.question && !DELEGATES.test(call.name);
}

/** Where a call may push from. */
export function checkoutsOf({ command, cwd, mcp }: Pick<ToolCall, 'command' | 'cwd' | 'mcp'>): string[] {
  const reach = reachOf({ name: '', files: [], readsOnly: false, command, cwd, mcp });
  const named = mcp ? foldersOfTool(mcp, cwd).map(findCheckout) : [];
  // A path that is only mentioned may be a script's, and what is pushed from around it another agent's.
  const entered = reach.filter(({ onlyMentioned }) => mcp || !onlyMentioned).map(({ checkout }) => checkout);
  return [...new Set([...entered, ...named, ...(entered.length > 0 ? [] : [findCheckout(cwd)])])];
}

export function openStretch(ledger: PushLedger, call: ToolCall): void {
  if (!call.id || !callMayPush(call)) return;
  const typed = TYPED_PUSH.test(call.command ?? '');
  ledger.note({ id: call.id, checkouts: checkoutsOf(call), startedAt: Date.now(), kind: 'call', typed });
}

/** Gives where to look for the call's pushes, if it may have made any and its start is known. */
export function closeStretch(ledger: PushLedger, call: ToolCall, startedAt: number | undefined): Watch | undefined {
  const { id = randomUUID(), command = '' } = call;
  if (!callMayPush(call)) return undefined;
  const stretch = ledger.find(id);
  const runsOn = call.runsOn || readLine(command).commands.some(({ background }) => background);
  // A typed push is on record as unconfirmed already.
  if (stretch && runsOn && !stretch.typed) ledger.note({ ...stretch, kind: 'background' });
  else if (stretch) ledger.end(id);
  const since = startedAt ?? stretch?.startedAt;
  if (since === undefined) return undefined;
  return { id, since, ledger, checkouts: [...new Set([...checkoutsOf(call), ...(stretch?.checkouts ?? [])])] };
}

/** Where to look for the pushes of a call that never reported back. Unless `hasEnded`, a person may have pushed since. */
export function watchOfStray(ledger: PushLedger, id: string, hasEnded: boolean): Watch | undefined {
  const stretch = ledger.find(id);
  if (!stretch) return undefined;
  const { checkouts, startedAt, typed } = stretch;
  return { id, checkouts, since: startedAt, until: startedAt + LONGEST_CALL_MS, unsure: !hasEnded && !typed, ledger };
}

/**
 * The pushes made while commands ran on in the background, and in the stretches that `isOver` names, which it ends.
 * Nothing shows when either stopped, so the pushes are only perhaps the agent's.
 */
export async function lingeringPushes(
  ledger: PushLedger,
  isOver: (id: string) => boolean,
  deadline: number,
): Promise<Observation[]> {
  const seen: Observation[] = [];
  for (const { id, kind, checkouts, startedAt } of ledger.own()) {
    if (kind !== 'background' && !(kind === 'call' && isOver(id))) continue;
    const until = startedAt + LONGEST_CALL_MS;
    if (kind === 'call' || Date.now() > until) ledger.end(id);
    const watch = { id: randomUUID(), checkouts, since: startedAt, until, unsure: true, ledger };
    seen.push(await observeCommand({ command: '', cwd: checkouts[0] ?? '.', deadline }, watch));
  }
  return seen;
}
