import { cleanProse, LIMITS, type PilotData, type WorkItemRef } from '@muster/domain';
import type { PromptItems } from '../evidence/references/prompt.ts';
import { tokensSoFar } from '../state/tokens.ts';
import type { Step } from './step.ts';
import { namesAnotherItem, noteTrackers, takeBranchItem, takePromptedItem } from './work-item.ts';

export interface Opening {
  objective: string;
  named: PromptItems;
  /** A goal brings its own run id, and the server starts its item. */
  goal?: { runId: string; workItem?: WorkItemRef };
}

/** A sub-agent that is interrupted never says so. */
const SUBAGENT_SILENCE_MS = 15 * 60_000;

export function startRun(step: Step, { objective, named, goal }: Opening): void {
  const { conversation, signal } = step;
  if (conversation.listening) step.announce();
  const continues = goal || namesAnotherItem(step, named.asked) ? undefined : conversation.run?.id;
  // What changed between two turns was not this run's doing.
  if (continues) reportTree(step);
  const run = {
    id: goal?.runId ?? step.circumstances.newRunId(),
    objective: cleanProse(objective, LIMITS.proseChars),
    turnId: signal.turnId,
    open: true,
    tokensBefore: tokensSoFar(conversation.transcript),
  };
  conversation.run = run;
  conversation.cost = { usd: conversation.cost?.usd ?? 0, runsSince: (conversation.cost?.runsSince ?? 0) + 1 };
  if (conversation.transcript) conversation.transcript.failure = undefined;
  const mentions =
    named.mentions.length > 0 && !step.circumstances.private ? named.mentions.map(({ key }) => key) : undefined;
  step.reporter.openRun({ runId: run.id, objective: run.objective, continues, mentions });
  if (continues) takePromptedItem(step, named.asked);
  else startAfresh(step, named.asked, goal?.workItem);
}

function startAfresh(step: Step, named: WorkItemRef[], declared: WorkItemRef | undefined): void {
  const { conversation } = step;
  if (declared) noteTrackers(step, [declared]);
  conversation.item = declared && { key: declared.key, source: 'declared' };
  // The baseline comes first, and the branch may choose no item before the prompt has had its say.
  conversation.undecided = true;
  reportTree(step);
  conversation.undecided = false;
  if (!conversation.item) takePromptedItem(step, named);
  takeBranchItem(step);
}

export function endRun(step: Step, ending: PilotData<'run.ended'>): void {
  const run = step.openRun;
  if (!run) return;
  reportTree(step);
  step.reporter.endRun(ending, step.evidence.probe);
  run.open = false;
  run.pause = undefined;
}

/** Ends a run whose own end never came, by the best that is known of it. `cause` is what showed that it was over. */
export function endStrandedRun(step: Step, cause: string): void {
  const run = step.openRun;
  const failure = step.conversation.transcript?.failure;
  if (run?.halt) endRun(step, run.halt);
  else if (run?.turnOver) endRun(step, { outcome: 'completed' });
  else if (run?.pause?.reason === 'rate_limit' && step.signal.kind !== 'session.ended')
    endRun(step, { outcome: 'cancelled', stopReason: 'A usage limit cut the turn short.' });
  else if (failure) endRun(step, { outcome: 'failed', stopReason: failure });
  else endRun(step, { outcome: 'cancelled', stopReason: cause });
}

/** Sends the snapshot that was taken for this signal, if one was. A change of branch may name a work item. */
export function reportTree(step: Step): void {
  const { conversation, evidence, reporter } = step;
  const before = conversation.tree?.branch;
  if (evidence.probe) reporter.sendTree(evidence.probe);
  if (conversation.tree?.branch !== before) takeBranchItem(step);
}

export function hasLiveSubagents({ conversation, now }: Step): boolean {
  const live = Object.entries(conversation.subagents).filter(([, heardAt]) => now - heardAt < SUBAGENT_SILENCE_MS);
  conversation.subagents = Object.fromEntries(live);
  return live.length > 0;
}
