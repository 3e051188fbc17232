import { instantOf } from '../input/fields.ts';
import { type Checkout, checkoutIdOf } from '../state/checkout.ts';
import type { Draft, Logged } from '../state/draft.ts';
import { KEPT, keptProse } from '../state/kept.ts';
import type { BranchWork, Share } from '../state/share.ts';
import { shorten } from '../text/shorten.ts';
import { findCheckout, saveCheckout } from '../tree/other-checkouts.ts';
import { byPath, trackUnwitnessed, trackVanished } from '../tree/provenance.ts';
import { followTree } from '../work/follow-tree.ts';
import { changeShare } from '../work/shares.ts';
import type { ObservedDelivery } from './schema.ts';

type Look = Logged<ObservedDelivery>;
type Tip = NonNullable<ObservedDelivery['tips']>[number];

function revisit(draft: Draft, event: Look): void {
  const { repo, gone, files, filesOmitted = 0, branch, head, unpushed, committed } = event.data;
  const known = findCheckout(draft, repo);
  const was = known.snapshot;
  if (!was || was.observedAt > event.at || (!gone && !files)) return;
  const { open, disconnected } = draft.state.core;
  const before = byPath(was.files);
  // An agent that died in a run may have written more than it reported.
  const tracked = byPath(files?.map((file) => trackUnwitnessed(file, before, event.at, Boolean(open))));
  const snapshot = { gone, observedAt: event.at, branch, head, unpushed, files: [...tracked.values()], filesOmitted };
  const vanished = trackVanished(known.vanished, was, snapshot, event.data, undefined);
  const checkout: Checkout = { ...known, snapshot, vanished, failure: undefined };
  // Clearing up after an agent that has left calls for no warning.
  const stillGone = trackVanished(known.vanished, undefined, snapshot, event.data, undefined);
  saveCheckout(draft, disconnected ? { ...checkout, vanished: stillGone } : checkout, true);
  followTree(draft, { ...event, data: { baseline: true, committed } }, was, checkout);
}

function judged(work: BranchWork, tip: Tip, at: number): BranchWork {
  const { pr, commits, stage, reason } = tip;
  // A landing is final, and the evidence of a push stands where git can no longer say.
  const stands = work.stage === 'landed' || (stage === 'unknown' && work.stage === 'pushed');
  return {
    ...work,
    ...(!stands && { stage, reason: keptProse(reason), observedAt: at }),
    commits: commits?.length
      ? commits.map(({ id, subject }) => ({ id, subject: shorten(subject, KEPT.stepChars) }))
      : work.commits,
    pr: pr ? { ...pr, observedAt: Math.min(at, pr.observedAt ? instantOf(pr.observedAt) : at) } : work.pr,
  };
}

/** Work whose head no snapshot showed is known by its branch, unless the branch's tips disagree. */
function tipOf({ head, branch }: BranchWork, tips: Tip[]): Tip | undefined {
  const ofBranch = tips.filter((tip) => tip.branch === branch);
  if (head !== undefined) return [...ofBranch, ...tips].find((tip) => tip.head === head);
  return branch !== undefined && ofBranch.every(({ stage }) => stage === ofBranch[0]?.stage) ? ofBranch[0] : undefined;
}

function afterLook({ places, branches }: Share, checkoutId: string, { at, data }: Look): Partial<Share> | undefined {
  const after = branches.map((work) => {
    const isOpen =
      work.checkoutId === checkoutId && (work.stage !== 'landed' || work.pr?.state === 'open') && work.observedAt <= at;
    const tip = isOpen && tipOf(work, data.tips ?? []);
    return tip ? judged(work, tip, at) : work;
  });
  if (!data.gone && after.every((work, index) => work === branches[index])) return undefined;
  const seen = places.map((place) =>
    place.checkoutId === checkoutId ? { ...place, gone: data.gone, observedAt: at } : place,
  );
  return { branches: after, places: seen };
}

export function observeDelivery(draft: Draft, event: Look): void {
  const checkoutId = checkoutIdOf(event.data.repo);
  const unlanded = (draft.get('unlanded', checkoutId)?.entries ?? []).map(({ id }) => id);
  revisit(draft, event);
  for (const id of new Set(unlanded)) changeShare(draft, id, event.at, (share) => afterLook(share, checkoutId, event));
}
