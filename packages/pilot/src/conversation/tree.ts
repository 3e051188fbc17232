import { fingerprint } from '../system/files.ts';
import type { Step } from './step.ts';
import { claimBranch } from './work-item.ts';

/** Sends the hook's snapshot, unless it repeats the last or a parallel hook has sent a newer one. A baseline always goes. */
export function reportTree(step: Step, { baseline = false } = {}): void {
  if (!step.evidence.probe) return;
  const { snapshot, probedAt } = step.evidence.probe;
  const last = step.conversation.tree;
  const overtaken = last && probedAt < last.probedAt && last.probedAt <= step.now;
  if (overtaken && !baseline) return;
  const digest = fingerprint(JSON.stringify(snapshot));
  if (baseline || digest !== last?.digest) step.emit('tree.observed', { ...snapshot, ...(baseline && { baseline }) });
  const { branch, repo } = snapshot.error && last ? last : snapshot;
  step.conversation.tree = { digest, probedAt, branch, repo: { name: repo.name, githubRepo: repo.githubRepo } };
  if (branch !== last?.branch) claimBranch(step);
}
