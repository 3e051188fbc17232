import type { Draft, Logged } from '../state/draft.ts';
import { changeOutline, changeTally, openRunOf, ownerOf, type Usage } from '../state/run.ts';

const FIGURES = ['inputTokens', 'outputTokens', 'costUsd'] as const;
const MAX_UNPLACED = 20;

const toMillionths = (figure: number): number => Math.round(figure * 1e6) / 1e6;

/** Reports are totals so far: a repeated or late one adds nothing, and the agent is charged only the rise. */
export function reportUsage(draft: Draft, event: Logged<Usage>): void {
  const { core } = draft.state;
  const runId = ownerOf(draft, event);
  const open = openRunOf(draft, event);
  const run = open || runId === undefined ? undefined : draft.get('run', runId);
  const unplaced = core.unplacedUsage?.find((known) => known.runId === runId);
  const usage: Usage = { ...unplaced?.usage, ...(open ?? run)?.tally.usage };
  const overall = { ...core.usage };
  for (const figure of FIGURES) {
    const reported = event.data[figure];
    if (reported === undefined) continue;
    const before = usage[figure] ?? 0;
    usage[figure] = Math.max(before, reported);
    overall[figure] = toMillionths((overall[figure] ?? 0) + Math.max(0, reported - before));
  }
  core.usage = overall;
  if (open || run) changeTally(draft, event, () => ({ usage }));
  else {
    const others = core.unplacedUsage?.filter((known) => known !== unplaced) ?? [];
    core.unplacedUsage = [{ runId, usage }, ...others].slice(0, MAX_UNPLACED);
  }
  if (run) changeOutline(draft, run.outline.runId, { usage });
}
