import { randomUUID } from 'node:crypto';
import { cleanProse, LIMITS, type PilotData, type WorkItemRef } from '@muster/domain';
import { NO_TOKENS } from '../clients/claude-code/transcript.ts';
import { announce } from './announce.ts';
import type { Step } from './step.ts';
import { reportTree } from './tree.ts';
import { claimBranch, claimPrompted, namesAnotherItem } from './work-item.ts';

export interface Opening {
  objective: string;
  /** The items that the prompt names. */
  named: WorkItemRef[];
  /** A goal brings its own run id, and the server starts its item. */
  goal?: { runId: string; workItem?: WorkItemRef };
}

/** A sub-agent that is interrupted never says so. */
const SUBAGENT_SILENCE_MS = 15 * 60_000;

export function startRun(step: Step, { objective, named, goal }: Opening): void {
  const { conversation, hook } = step;
  if (conversation.listening) announce(step);
  const continues = goal || namesAnotherItem(step, named) ? undefined : conversation.run?.id;
  // What changed between two turns was not this run's doing.
  if (continues) reportTree(step);
  const run = {
    id: goal?.runId ?? `turn-${randomUUID().slice(0, 8)}`,
    objective: cleanProse(objective, LIMITS.proseChars),
    turnId: hook.turnId,
    open: true,
    tokensBefore: conversation.transcript?.totals ?? NO_TOKENS,
  };
  conversation.run = run;
  conversation.cost = { usd: conversation.cost?.usd ?? 0, runsSince: (conversation.cost?.runsSince ?? 0) + 1 };
  if (conversation.transcript) conversation.transcript.failure = undefined;
  step.emit('run.started', { runId: run.id, objective: run.objective, continues });
  if (continues) claimPrompted(step, named);
  else startAfresh(step, named, goal?.workItem);
}

function startAfresh(step: Step, named: WorkItemRef[], declared: WorkItemRef | undefined): void {
  const { conversation } = step;
  conversation.item = declared && { key: declared.key, source: 'declared' };
  // The baseline comes first, and the branch may claim nothing before the prompt has had its say.
  conversation.undecided = true;
  reportTree(step, { baseline: true });
  conversation.undecided = false;
  if (!conversation.item) claimPrompted(step, named);
  claimBranch(step);
}

export function endRun(step: Step, ending: PilotData<'run.ended'>): void {
  const run = step.openRun;
  if (!run) return;
  reportTree(step);
  step.emit('run.ended', ending);
  run.open = false;
  run.pause = undefined;
}

/** Ends a run whose own end never came, by the best that is known of it. `cause` is what showed that it was over. */
export function endStrandedRun(step: Step, cause: string): void {
  const run = step.openRun;
  const failure = step.conversation.transcript?.failure;
  if (run?.halt) endRun(step, run.halt);
  else if (run?.turnOver) endRun(step, { outcome: 'completed' });
  else if (run?.pause?.reason === 'rate_limit' && step.hook.event !== 'SessionEnd')
    endRun(step, { outcome: 'cancelled', stopReason: 'A usage limit cut the turn short.' });
  else if (failure) endRun(step, { outcome: 'failed', stopReason: failure });
  else endRun(step, { outcome: 'cancelled', stopReason: cause });
}

export function pauseRun(step: Step, pause: PilotData<'run.paused'>): void {
  const run = step.openRun;
  if (!run) return;
  run.pause = { reason: pause.reason, agentId: step.hook.agentId };
  step.emit('run.paused', pause);
}

export function hasLiveSubagents({ conversation, now }: Step): boolean {
  const live = Object.entries(conversation.subagents).filter(([, heardAt]) => now - heardAt < SUBAGENT_SILENCE_MS);
  conversation.subagents = Object.fromEntries(live);
  return live.length > 0;
}
