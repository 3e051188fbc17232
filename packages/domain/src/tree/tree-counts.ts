import type { AgentState } from '../state/agent-state.ts';
import { type Checkout, classOf, type OtherCheckout, type TreeCounts } from '../state/checkout.ts';

export const openStretchOf = ({ core, runs }: AgentState): string | undefined =>
  core.open && runs.recent[0]?.stretch?.firstRunId;

export function countFiles(checkout: Checkout, openStretch: string | undefined): TreeCounts {
  const counts = { inProgress: 0, leftover: 0, unattributed: checkout.snapshot?.filesOmitted ?? 0, inherited: 0 };
  for (const file of checkout.snapshot?.files ?? []) {
    const fileClass = classOf(file, checkout, openStretch);
    counts[fileClass]++;
    if (fileClass === 'inProgress' && file.inherited) counts.inherited++;
  }
  return counts;
}

/** `undefined` where the tree is unknown, which is never the same as clean. */
export function treeCountsOf(state: AgentState): TreeCounts | undefined {
  const checkout = state.repo;
  return checkout?.snapshot && !checkout.failure ? countFiles(checkout, openStretchOf(state)) : undefined;
}

export function otherCountsOf(other: OtherCheckout, state: AgentState): TreeCounts | undefined {
  if (other.error !== undefined) return undefined;
  return other.stretch === openStretchOf(state) ? other.during : other.after;
}

/** What the agent would leave behind, in all its checkouts that could be read. */
export function leftBehindBy(state: AgentState): { leftover: number; unpushed: number } {
  const here = treeCountsOf(state);
  const left = { leftover: here?.leftover ?? 0, unpushed: (here && state.repo?.snapshot?.unpushed) || 0 };
  for (const other of state.repo?.others ?? []) {
    const counts = otherCountsOf(other, state);
    left.leftover += counts?.leftover ?? 0;
    left.unpushed += (counts && other.unpushed) || 0;
  }
  return left;
}

/** Only a client's hooks tell whether a conversation goes on between its runs. */
export function conversationOf({ core, connectivity }: AgentState): 'open' | 'ended' | undefined {
  if (connectivity.conversationId === undefined && connectivity.orders !== 'hooks') return undefined;
  return core.disconnected ? 'ended' : 'open';
}
