import type { AgentState } from '../state/agent-state.ts';
import { classOf, type FileClass } from '../state/checkout.ts';

export type TreeCounts = Record<FileClass | 'inherited', number>;

export const openStretchOf = ({ core, runs }: AgentState): string | undefined =>
  core.open && runs.recent[0]?.stretch?.firstRunId;

/** `undefined` where the tree is unknown, which is never the same as clean. */
export function treeCountsOf(state: AgentState): TreeCounts | undefined {
  const checkout = state.repo;
  if (!checkout?.snapshot || checkout.failure) return undefined;
  const stretch = openStretchOf(state);
  const counts = { inProgress: 0, leftover: 0, unattributed: checkout.snapshot.filesOmitted, inherited: 0 };
  for (const file of checkout.snapshot.files) {
    const fileClass = classOf(file, checkout, stretch);
    counts[fileClass]++;
    if (fileClass === 'inProgress' && file.inherited) counts.inherited++;
  }
  return counts;
}
