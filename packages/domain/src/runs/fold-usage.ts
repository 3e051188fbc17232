import type { EstimateCost } from '../events/define-event.ts';
import type { StoredUsage } from '../input/usage.ts';
import { amend } from '../state/amend.ts';
import type { Draft, Logged } from '../state/draft.ts';
import { positionId } from '../state/facts.ts';
import { changeOutline, changeTally, openRunOf, ownerOf, type Usage } from '../state/run.ts';
import { addUsage, joinModels, type ModelTokens, toMillionths } from '../state/usage.ts';
import { changeShare, newestFew, shareIdOf } from '../work/shares.ts';

const MAX_UNPLACED = 20;

const tokensOf = ({ inputTokens = 0, outputTokens = 0 }: Usage): number => inputTokens + outputTokens;
const higher = (one: number | undefined, other: number | undefined): number | undefined =>
  (one ?? other) === undefined ? undefined : Math.max(one ?? 0, other ?? 0);

/** The client's own figure replaces an estimate, even a higher one, and stands until more tokens are used. */
function costAfter(before: Usage, { costUsd, estimate }: StoredUsage, usedMore: boolean): Usage {
  const isOwn = before.costUsd !== undefined && !before.costEstimated;
  if (costUsd !== undefined) return { costUsd: isOwn ? higher(before.costUsd, costUsd) : costUsd };
  if (!estimate || (isOwn && !usedMore)) return before;
  const cost = higher(before.costUsd, estimate.usd);
  return { costUsd: cost, costEstimated: cost !== undefined || undefined, costIncomplete: estimate.incomplete };
}

function totalsAfter(before: Usage, report: StoredUsage): Usage {
  const inputTokens = higher(before.inputTokens, report.inputTokens);
  const outputTokens = higher(before.outputTokens, report.outputTokens);
  const usedMore = tokensOf({ inputTokens, outputTokens }) > tokensOf(before);
  const { costUsd, costEstimated, costIncomplete } = costAfter(before, report, usedMore);
  return { inputTokens, outputTokens, costUsd, costEstimated, costIncomplete };
}

const rise = (before: number | undefined, after: number | undefined): number | undefined =>
  after === undefined ? undefined : toMillionths(after - (before ?? 0));

/** Charges what a report has added to the agent, to the item in hand and to this moment of the log. */
function charge(draft: Draft, event: Logged, before: Usage, after: Usage): void {
  const added: Usage = {
    inputTokens: rise(before.inputTokens, after.inputTokens),
    outputTokens: rise(before.outputTokens, after.outputTokens),
    costUsd: rise(before.costUsd, after.costUsd),
  };
  const { core } = draft.state;
  const estimated = after.costEstimated;
  const unpriced = after.costIncomplete || (after.costUsd === undefined && tokensOf(after) > 0) || undefined;
  core.usage = amend(addUsage(core.usage, added), { costEstimated: core.usage.costEstimated ?? estimated });
  if (added.costUsd || (unpriced && tokensOf(added) > 0))
    draft.put('spending', positionId(event.position), { at: event.at, usd: added.costUsd, estimated, unpriced });
  const runId = ownerOf(draft, event) ?? '';
  const marked = (runIds: string[], holds: boolean | undefined): string[] =>
    holds ? newestFew([runId], runIds) : runIds.filter((each) => each !== runId);
  changeShare(draft, shareIdOf(draft, event), event.at, (share) => ({
    usage: addUsage(share.usage, added),
    estimatedRuns: marked(share.estimatedRuns, estimated),
    unpricedRuns: marked(share.unpricedRuns, unpriced),
  }));
}

/** Charges the item in hand with what a report adds to each model's tokens, and gives the run's totals. */
function chargeModels(draft: Draft, event: Logged<StoredUsage>, before?: ModelTokens[]): ModelTokens[] | undefined {
  if (!event.data.models?.length) return before;
  const after = joinModels([before, joinModels([event.data.models])], Math.max);
  const added = joinModels([after, before], (total, counted) => total - counted);
  const used = added?.filter((each) => tokensOf(each) > 0);
  changeShare(draft, shareIdOf(draft, event), event.at, ({ models }) => ({ models: joinModels([models, used]) }));
  return after;
}

/** Prices a report, and adds up its models where it gives no totals. Tokens that no model accounts for have no price. */
export function priceUsage(sent: StoredUsage, estimateCost: EstimateCost | undefined): StoredUsage {
  const { models } = sent;
  if (!models?.length || !estimateCost) return sent;
  const ofModels = models.reduce<Usage>(addUsage, {});
  const inputTokens = sent.inputTokens ?? Math.min(ofModels.inputTokens ?? 0, Number.MAX_SAFE_INTEGER);
  const outputTokens = sent.outputTokens ?? Math.min(ofModels.outputTokens ?? 0, Number.MAX_SAFE_INTEGER);
  const { usd, incomplete } = estimateCost(models);
  const estimate = {
    usd: usd && toMillionths(usd),
    incomplete: incomplete || inputTokens + outputTokens > tokensOf(ofModels) || undefined,
  };
  return { ...sent, inputTokens, outputTokens, estimate };
}

/** Reports are totals so far: a repeated or late one adds nothing, and the agent is charged only the rise. */
export function reportUsage(draft: Draft, event: Logged<StoredUsage>): void {
  const { core } = draft.state;
  const runId = ownerOf(draft, event);
  const open = openRunOf(draft, event);
  const run = open || runId === undefined ? undefined : draft.get('run', runId);
  const unplaced = core.unplacedUsage?.find((known) => known.runId === runId);
  const counted = (open ?? run)?.tally.usage ?? {};
  const before =
    (counted.inputTokens ?? counted.outputTokens ?? counted.costUsd) === undefined ? (unplaced?.usage ?? {}) : counted;
  const usage = totalsAfter(before, event.data);
  charge(draft, event, before, usage);
  if (open || run) {
    const models = chargeModels(draft, event, (open ?? run)?.tally.models);
    changeTally(draft, event, () => ({ usage, models }));
  } else {
    const others = core.unplacedUsage?.filter((each) => each !== unplaced) ?? [];
    core.unplacedUsage = [{ runId, usage }, ...others].slice(0, MAX_UNPLACED);
  }
  if (run) changeOutline(draft, run.outline.runId, { usage });
}
