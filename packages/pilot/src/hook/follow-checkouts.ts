import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Follower } from '../checkouts/follower.ts';
import type { Heard } from '../clients/common/client.ts';
import { needsOf } from '../conversation/needs.ts';
import type { CallEvidence } from '../evidence/calls/judge.ts';
import { findCheckout } from '../evidence/git/checkout.ts';
import type { Probe } from '../evidence/git/probe.ts';
import type { Conversation } from '../state/conversation.ts';

export interface Following {
  follower: Follower;
  /** The checkout where the conversation began. */
  home: string;
}

/** A conversation that steps out of every checkout, as into `/tmp`, still stands where it began. */
function standingOf(cwd: string, home: string): string {
  const checkout = findCheckout(cwd);
  return existsSync(join(checkout, '.git')) ? checkout : home;
}

/** Looks at the checkouts that a signal may concern. `judging` tells what its call did. */
export async function followCheckouts(
  { signal, sessionId, cwd }: Heard,
  conversation: Conversation,
  { follower, home }: Following,
  judging: Promise<CallEvidence>,
): Promise<Probe | undefined> {
  const needs = needsOf(signal);
  // A sub-agent may have a worktree of its own, which its conversation has not entered.
  const stands = signal.subagentId ? (conversation.tree?.path ?? home) : standingOf(cwd, home);
  const caller = { session: sessionId, runId: conversation.run?.id, subagentId: signal.subagentId, stands };
  if (signal.kind === 'call.starting') return follower.beforeCall(signal.call, caller);
  if (signal.kind === 'call.refused') await follower.dropCall(signal.call, sessionId);
  if (!needs.tree) return undefined;
  if (signal.kind === 'call.finished') {
    // Only a command that says it pushes waits for its acts; any other is looked after at once.
    const acts = /\bpush\b/.test(signal.call.command ?? '') ? (await judging).result?.acts : undefined;
    const pushed = acts?.flatMap(({ kind, ok, ref }) => (ok && kind.startsWith('push') && ref) || []);
    return follower.afterCall(signal.call, caller, signal.ending.succeeded === false, pushed);
  }
  if (needs.strays && !signal.subagentId)
    await follower.cutStrayCalls(signal.kind === 'session.ended' ? [] : Object.keys(conversation.subagents));
  return follower.lookAround(stands, conversation.focus?.path);
}
