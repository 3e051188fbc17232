import type { RunOutline, Sections, Usage } from '@muster/domain';
import { clip } from '../budget/bytes.ts';
import type { Shape } from '../replies/rungs.ts';
import type { EntryFields, RunView, UsageView } from '../replies/status.ts';
import { listed, omitted, wholeSeconds } from '../replies/values.ts';

export function viewUsage(usage: Usage | undefined): UsageView | undefined {
  const { inputTokens, outputTokens, costUsd, costEstimated, costIncomplete } = usage ?? {};
  if ((inputTokens ?? outputTokens ?? costUsd) === undefined) return undefined;
  return {
    inputTokens,
    outputTokens,
    costUsd,
    costEstimated: costEstimated || undefined,
    costIncomplete: (costUsd !== undefined && costIncomplete) || undefined,
  };
}

export function viewRun(run: RunOutline, prose: number): RunView {
  return {
    runId: run.runId,
    objective: clip(run.objective, prose),
    continues: run.continues,
    maxIterations: run.maxIterations,
    startedAt: wholeSeconds(run.startedAt),
    endedAt: wholeSeconds(run.endedAt),
    outcome: run.outcome,
    stopReason: clip(run.stopReason, prose),
    summary: clip(run.summary, prose),
    usage: viewUsage(run.usage),
  };
}

export function renderRuns({ runs, work }: Sections, shape: Shape): EntryFields {
  const [newest] = runs.recent;
  const mentions = newest?.mentions?.filter((key) => key !== (work.current ?? work.last)?.key) ?? [];
  const shown = runs.recent.slice(0, shape.runs).map((run) => viewRun(run, shape.prose));
  return {
    latest: clip(newest?.objective, shape.prose),
    mentions: listed(mentions),
    lastRun: newest?.outcome && { outcome: newest.outcome, endedAt: wholeSeconds(newest.endedAt) },
    runsCount: runs.count,
    runs: listed(shown),
    runsOmitted: omitted(shown, runs.count),
  };
}
