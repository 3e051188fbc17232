import { weightiestActs } from '../state/acts.ts';
import { amend } from '../state/amend.ts';
import type { Draft, Logged } from '../state/draft.ts';
import { KEPT } from '../state/kept.ts';
import { ownerOf } from '../state/run.ts';
import { type Share, UNNAMED } from '../state/share.ts';
import { addUsage, joinModels } from '../state/usage.ts';
import { itemIdOf } from '../state/work-item.ts';

const NO_SHARE: Share = {
  runIds: [],
  runsCount: 0,
  usage: {},
  estimatedRuns: [],
  unpricedRuns: [],
  places: [],
  branches: [],
  files: [],
  acts: [],
  actsCount: 0,
  questions: [],
  updatedAt: 0,
};

export const newestFew = <Value>(newer: Value[], older: Value[]): Value[] =>
  [...new Set([...newer, ...older])].slice(0, KEPT.ofItem);

/** The share that an event adds to: the item in hand, else the last that its run named, else the run's unnamed one. */
export function shareIdOf(draft: Draft, event: Logged): string | undefined {
  const { core, work } = draft.state;
  const runId = ownerOf(draft, event);
  const isPresent = runId === core.open?.runId;
  if (isPresent && work.current) return itemIdOf(work.current);
  if (runId === undefined) return undefined;
  return draft.get('run', runId)?.workId ?? (isPresent ? UNNAMED : undefined);
}

export function readShare(draft: Draft, id: string): Share {
  const share = draft.get('share', id);
  const runId = draft.state.core.open?.runId;
  if (id !== UNNAMED) return share ?? NO_SHARE;
  return share && share.runIds[0] === runId ? share : amend(NO_SHARE, { runIds: runId === undefined ? [] : [runId] });
}

/** `change` gives `undefined` where there is nothing to write. */
export function changeShare(
  draft: Draft,
  id: string | undefined,
  at: number,
  change: (share: Share) => Partial<Share> | undefined,
): void {
  if (id === undefined) return;
  const share = readShare(draft, id);
  const changes = change(share);
  if (changes) draft.put('share', id, amend(share, changes, { updatedAt: Math.max(share.updatedAt, at) }));
}

export function withFiles({ files, moreFiles }: Share, added: string[]): Pick<Share, 'files' | 'moreFiles'> {
  const all = [...new Set([...files, ...added])];
  return { files: all.slice(0, KEPT.files), moreFiles: moreFiles || all.length > KEPT.files || undefined };
}

/** Adds to a share what was done before its item, or the item's repository, was known. */
export function absorb(share: Share, later: Share): Share {
  const earlierPlaces = share.places.filter(
    (place) => !later.places.some((each) => each.checkoutId === place.checkoutId),
  );
  const dirtyBefore = (checkoutId: string): string[] =>
    share.places.find((place) => place.checkoutId === checkoutId)?.dirty ?? [];
  const earlierBranches = share.branches.filter(
    (work) =>
      !later.branches.some(({ checkoutId, branch }) => checkoutId === work.checkoutId && branch === work.branch),
  );
  return amend(share, {
    runIds: newestFew(later.runIds, share.runIds),
    runsCount: share.runsCount + later.runIds.filter((runId) => !share.runIds.includes(runId)).length,
    usage: addUsage(share.usage, later.usage),
    models: joinModels([share.models, later.models]),
    estimatedRuns: newestFew(later.estimatedRuns, share.estimatedRuns),
    unpricedRuns: newestFew(later.unpricedRuns, share.unpricedRuns),
    places: [
      ...later.places.map((place) =>
        amend(place, { dirty: [...new Set([...dirtyBefore(place.checkoutId), ...place.dirty])] }),
      ),
      ...earlierPlaces,
    ],
    branches: [...later.branches, ...earlierBranches],
    ...withFiles(amend(share, { moreFiles: share.moreFiles || later.moreFiles }), later.files),
    editedAt: later.editedAt ?? share.editedAt,
    acts: weightiestActs([...later.acts, ...share.acts], KEPT.ofItem, 0),
    actsCount: share.actsCount + later.actsCount,
    questions: newestFew(later.questions, share.questions),
    lastCheck: later.lastCheck ?? (later.files.length > 0 ? outdate(share) : share.lastCheck),
  });
}

export const outdate = ({ lastCheck }: Share): Share['lastCheck'] => lastCheck && amend(lastCheck, { outdated: true });
