import { addUsage, type BranchWork, type Share, type TeamItem, type Usage } from '@muster/domain';
import { clip } from '../budget/bytes.ts';
import { omitted, wholeSeconds } from '../replies/values.ts';
import type { BriefItem, PullRequestView } from '../replies/work.ts';

const MOST_AGENTS = 5;
export const NAME_BYTES = 90;
const PROSE_BYTES = 100;
const VANISHED = 'Its changes went with no commit seen: stashed, undone or deleted.';

/** An item with each agent's share of it, in the order of its listings. */
export interface SharedItem {
  item: TeamItem;
  shares: { instanceId: string; agent: string; share: Share }[];
}

export const newestFirst = <Value>(values: Value[], timeOf: (value: Value) => number): Value[] =>
  values.toSorted((one, other) => timeOf(other) - timeOf(one));

/** A cut URL leads nowhere, so a long one is left out. */
export const shortUrl = (url: string | undefined): string | undefined => (clip(url, 200) === url ? url : undefined);

export function viewPullRequest(work: BranchWork | undefined): PullRequestView | undefined {
  if (!work?.pr) return undefined;
  const { number, url, state, checks, observedAt } = work.pr;
  const isOutdated = work.stage === 'landed' && state === 'open' && observedAt < work.observedAt;
  return { number, url: shortUrl(url), ...(!isOutdated && { state, checks }), observedAt: wholeSeconds(observedAt) };
}

/** Work that has not landed comes first, since it is what the delivery speaks of. */
export function branchesOf({ item, shares }: SharedItem): BranchWork[] {
  const branches = newestFirst(
    shares.flatMap(({ share }) => share.branches),
    ({ observedAt }) => observedAt,
  );
  const isTelling = ({ stage }: BranchWork): boolean => (stage === 'landed') === (item.delivery === 'landed');
  return [...branches.filter(isTelling), ...branches.filter((work) => !isTelling(work))];
}

export function viewBriefItem(shared: SharedItem): BriefItem {
  const { item } = shared;
  const shares = shared.shares.map(({ share }) => share);
  const branches = branchesOf(shared);
  const dirty = shares.flatMap(({ places }) => places).find((place) => place.dirty.length > 0);
  const part = dirty ?? branches[0];
  const usage = shares.reduce<Usage>((total, share) => addUsage(total, share.usage), {});
  const hasCost = usage.costUsd !== undefined;
  const [check] = newestFirst(
    shares.flatMap(({ lastCheck }) => lastCheck ?? []),
    ({ at }) => at,
  );
  const changedSince = (time: number): boolean =>
    shares.some((share) => share.lastCheck !== check && (share.editedAt ?? 0) > time);
  const agents = shared.shares.slice(0, MOST_AGENTS).map(({ agent }) => clip(agent, NAME_BYTES));
  return {
    key: item.key,
    repo: clip(item.repo, NAME_BYTES),
    title: clip(shares.find((share) => share.item?.title)?.item?.title, PROSE_BYTES),
    state: item.state,
    detail: item.state === 'done' ? undefined : clip(shares[0]?.item?.detail, PROSE_BYTES),
    delivery: item.delivery,
    note: item.vanished ? VANISHED : undefined,
    observedAt: item.delivery === 'landed' ? undefined : wholeSeconds(part?.observedAt),
    agents,
    agentsOmitted: omitted(agents, shares.length),
    branch: clip(part?.branch, NAME_BYTES),
    pr: viewPullRequest(branches.find(({ pr }) => pr)),
    lastCheck: check && {
      command: clip(check.command, PROSE_BYTES),
      ok: check.ok ?? null,
      at: wholeSeconds(check.at),
      outdated: check.outdated || changedSince(check.at) || undefined,
    },
    inputTokens: usage.inputTokens,
    outputTokens: usage.outputTokens,
    costUsd: usage.costUsd,
    costEstimated: (hasCost && shares.some(({ estimatedRuns }) => estimatedRuns.length > 0)) || undefined,
    costIncomplete: (hasCost && shares.some(({ unpricedRuns }) => unpricedRuns.length > 0)) || undefined,
    updatedAt: wholeSeconds(shares.reduce((last, { updatedAt }) => Math.max(last, updatedAt), 0)),
  };
}
