import type { AgentState } from '../state/agent-state.ts';
import { amend } from '../state/amend.ts';
import type { Draft, Logged } from '../state/draft.ts';
import { listingFactId } from '../state/facts.ts';
import { KEPT } from '../state/kept.ts';
import {
  type BranchWork,
  deliveryOfBranch,
  type Listing,
  type Part,
  type Share,
  UNNAMED,
  type Unlanded,
} from '../state/share.ts';
import { bareKey, itemIdOf, type WorkItem } from '../state/work-item.ts';
import { absorb, changeShare, newestFew, readShare } from './shares.ts';

/** A file that may be this agent's, or without a baseline one of no known author, may hold the item's work. */
function isWatched({ repo: checkout, runs }: AgentState): boolean {
  const { snapshot, reference, failure } = checkout ?? {};
  if (!snapshot || failure || snapshot.filesOmitted > 0) return false;
  if (reference?.firstRunId !== runs.recent[0]?.stretch?.firstRunId) return false;
  return snapshot.files.every((file) =>
    file.origin ? file.origin !== 'shared' : reference?.kind === 'baseline' || file.class !== 'unattributed',
  );
}

function takeItem(draft: Draft, id: string, item: WorkItem, { at }: Logged): void {
  const runId = item.status === 'queued' ? undefined : item.runId;
  const unnamed = runId === undefined ? undefined : draft.get('share', UNNAMED);
  if (unnamed && unnamed.runIds[0] === runId) {
    draft.put('share', id, absorb(readShare(draft, id), unnamed));
    draft.put('share', UNNAMED, null);
  }
  changeShare(draft, id, at, ({ runIds, runsCount, watched }) => ({
    item,
    ...(runId !== undefined &&
      !runIds.includes(runId) && {
        runIds: newestFew([runId], runIds),
        runsCount: runsCount + 1,
        watched: watched || (runId === draft.state.core.open?.runId && isWatched(draft.state)),
      }),
  }));
}

/** A snapshot has shown that the item with this id is another repository's. */
function moveShare(draft: Draft, from: string, to: string, { position }: Logged): void {
  const share = readShare(draft, from);
  draft.put('share', to, absorb(readShare(draft, to), share));
  draft.put('share', from, null);
  if (!share.listing) return;
  draft.put('listing', listingFactId(share.listing), null);
  draft.put('listing', listingFactId({ id: from, position }), { id: from, position, removed: true });
}

function followItems(draft: Draft, event: Logged): void {
  const changed = draft.changed('work');
  for (const [id, item] of changed) {
    const key = bareKey(item?.key ?? readShare(draft, id).item?.key ?? '');
    const [movedTo, moved] = changed.find(([other, each]) => other !== id && each && bareKey(each.key) === key) ?? [];
    if (!item && movedTo !== undefined) moveShare(draft, id, movedTo, event);
    if (!item) continue;
    takeItem(draft, id, item, event);
    // The item of the same key in the last run's repository was only thought to be in hand.
    if (moved?.status === 'running' && moved.runId !== item.runId)
      changeShare(draft, id, 0, ({ runIds, runsCount }) =>
        runIds[0] === moved.runId ? { runIds: runIds.slice(1), runsCount: runsCount - 1 } : undefined,
      );
  }
}

/** What the unlanded list and a listing are made of. Most changes to a share touch neither. */
const WHEREABOUTS = ['places', 'branches'] as const;
const LISTED = [...WHEREABOUTS, 'item', 'files', 'watched', 'runsCount', 'listing'] as const;
type Only<Fields extends readonly (keyof Share)[]> = Pick<Share, Fields[number]>;

const partOf = (work: BranchWork): Part => ({
  delivery: deliveryOfBranch(work),
  branch: work.branch,
  pr: work.pr?.number,
});

function partsOf({ item, places, branches, files, watched, runsCount }: Only<typeof LISTED>): Part[] {
  const parts = branches.map(partOf);
  if (places.some(({ dirty }) => dirty.length > 0)) parts.push({ delivery: 'uncommitted' });
  if (parts.length === 0 && files.length > 0) return [{ delivery: 'unknown', vanished: true }];
  const neverBegun = runsCount === 0 && (item?.status === 'queued' || item?.status === 'cancelled');
  return parts.length > 0 || watched || neverBegun ? parts : [{ delivery: 'unknown' }];
}

const isSamePart = (one: Part, other: Part | undefined): boolean =>
  one.delivery === other?.delivery &&
  one.branch === other.branch &&
  one.pr === other.pr &&
  one.vanished === other.vanished;

function relist(draft: Draft, id: string, share: Share, { position, at }: Logged): void {
  const { item, listing: was } = share;
  if (!item) return;
  const parts = partsOf(share);
  const sameParts =
    parts.length === was?.parts.length && parts.every((part, index) => isSamePart(part, was.parts[index]));
  const sameState = item.status === was?.state && (item.status === 'running' || item.at === was.stateAt);
  if (sameParts && sameState) return;
  const run = draft.state.runs.recent.find(({ runId }) => runId === item.runId);
  const listing: Listing = {
    id,
    key: bareKey(item.key),
    repo: item.repo,
    position,
    state: item.status,
    handedOver: (run?.reassignedAs !== undefined && item.status !== 'done') || undefined,
    stateAt: item.at,
    statePosition: was && sameState ? was.statePosition : position,
    parts,
    partsAt: was && sameParts ? was.partsAt : at,
    partsPosition: was && sameParts ? was.partsPosition : position,
  };
  if (was) draft.put('listing', listingFactId(was), null);
  draft.put('listing', listingFactId(listing), listing);
  draft.put('share', id, amend(share, { listing }));
}

type Entry = Unlanded['entries'][number];

const isSameEntry = (one: Entry, other: Entry | undefined): boolean =>
  one.stage === other?.stage && one.branch === other.branch;

function noteUnlanded(draft: Draft, id: string, { places, branches }: Only<typeof WHEREABOUTS>): void {
  for (const checkoutId of new Set([...places, ...branches].map((each) => each.checkoutId))) {
    if (checkoutId === undefined) continue;
    const own: Entry[] = branches
      .filter((work) => work.checkoutId === checkoutId && (work.stage !== 'landed' || work.pr?.state === 'open'))
      .map(({ branch, stage }) => ({ id, branch, stage }));
    if (places.some((place) => place.checkoutId === checkoutId && place.dirty.length > 0))
      own.push({ id, stage: 'uncommitted' });
    const { entries = [] } = draft.get('unlanded', checkoutId) ?? {};
    const known = entries.filter((entry) => entry.id === id);
    if (own.length === known.length && own.every((entry, index) => isSameEntry(entry, known[index]))) continue;
    const others = entries.filter((entry) => entry.id !== id);
    draft.put('unlanded', checkoutId, { entries: [...own, ...others].slice(0, KEPT.unlanded) });
  }
}

/** Runs after every event: it carries changed items into their shares, and changed shares into what indexes them. */
export function settleShares(draft: Draft, before: AgentState, event: Logged): void {
  const { work, repo } = draft.state;
  if (work !== before.work) followItems(draft, event);
  if (work.current && repo !== before.repo) {
    const watched = isWatched(draft.state);
    changeShare(draft, itemIdOf(work.current), event.at, (share) =>
      watched === Boolean(share.watched) ? undefined : { watched },
    );
  }
  if (draft.changedFacts.size === 0) return;
  for (const [id, share] of draft.changed('share')) {
    if (!share) continue;
    const was = draft.before('share', id);
    const differs = (field: keyof Share): boolean => share[field] !== was?.[field];
    if (WHEREABOUTS.some(differs)) noteUnlanded(draft, id, share);
    if (LISTED.some(differs)) relist(draft, id, share, event);
  }
}
