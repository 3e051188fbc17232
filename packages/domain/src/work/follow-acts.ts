import { type Act, weightiestActs } from '../state/acts.ts';
import { amend } from '../state/amend.ts';
import { type Checkout, checkoutIdOf } from '../state/checkout.ts';
import type { Draft, Logged } from '../state/draft.ts';
import { KEPT } from '../state/kept.ts';
import type { BranchWork, PullRequest, Share } from '../state/share.ts';
import { repoNameOf } from '../state/work-item.ts';
import { changeShare, shareIdOf } from './shares.ts';

export const isTrunk = (branch: string | undefined): boolean => branch === 'main' || branch === 'master';

const branchOf = ({ ref }: Act): string | undefined => ref?.replace(/^refs\/heads\//, '');
const isUnplaced = ({ checkoutId }: BranchWork): boolean => checkoutId === undefined;

const lastName = (repo: string | undefined): string | undefined => repo?.toLowerCase().split('/').at(-1);

/** The checkout in hand, unless the act was in another repository. A fork has another owner and the same name. */
function checkoutOf({ state: { repo: checkout } }: Draft, { repo }: Act): Checkout | undefined {
  const names = [repoNameOf(checkout), checkout?.repo.name].map(lastName);
  return checkout && (repo === undefined || names.includes(lastName(repo))) ? checkout : undefined;
}

/** The stage to which a push brings this work, if it moves it at all. `here` is the branch that is checked out. */
function afterPush(
  work: Pick<BranchWork, 'branch'>,
  act: Act,
  toTrunk: boolean,
  here?: string,
): BranchWork['stage'] | undefined {
  const pushed = branchOf(act);
  const branch = work.branch ?? here;
  if (!toTrunk) return work.branch === undefined || branch === (pushed ?? here) ? 'pushed' : undefined;
  return branch === undefined || branch === pushed || isTrunk(branch) ? 'landed' : undefined;
}

/** A push carries every item's commits on that branch, not only those of the item in hand. */
function followPush(draft: Draft, id: string | undefined, act: Act, toTrunk: boolean): void {
  const checkout = checkoutOf(draft, act);
  const checkoutId = checkout ? checkoutIdOf(checkout.repo) : undefined;
  const here = checkout?.snapshot?.branch;
  const advanced = <Work extends { branch?: string; stage: string }>(work: Work): BranchWork['stage'] | undefined => {
    const stage =
      work.stage === 'landed' || work.stage === 'uncommitted' ? undefined : afterPush(work, act, toTrunk, here);
    return stage === work.stage ? undefined : stage;
  };
  const entries = checkoutId === undefined ? [] : (draft.get('unlanded', checkoutId)?.entries ?? []);
  for (const each of new Set([id, ...entries.filter(advanced).map((entry) => entry.id)])) {
    changeShare(draft, each, act.at, ({ branches }) => ({
      branches: branches.map((work) => {
        const stage = (isUnplaced(work) || work.checkoutId === checkoutId) && advanced(work);
        const branch = work.branch ?? (toTrunk ? undefined : branchOf(act));
        return stage ? amend(work, { stage, branch, reason: undefined, observedAt: act.at }) : work;
      }),
    }));
  }
}

/** Where a pull request lies whose commits were not seen being made. */
function branchIn(
  checkout: Checkout | undefined,
  named: string | undefined,
): Pick<BranchWork, 'checkoutId' | 'branch' | 'head'> {
  if (!checkout?.snapshot) return {};
  const { branch, head } = checkout.snapshot;
  const isHere = (named ?? branch) === branch && !isTrunk(branch);
  return { checkoutId: checkoutIdOf(checkout.repo), ...(isHere && { branch, head }) };
}

function withPullRequest(
  { branches, places }: Share,
  act: Act,
  state: PullRequest['state'],
  checkout: Checkout | undefined,
): BranchWork[] {
  const { number, url, at } = act;
  const branch = branchOf(act);
  const fits = ({ pr, branch: own, stage }: BranchWork): boolean => {
    if (state === 'merged' && pr?.number !== undefined && number !== undefined) return pr.number === number;
    if (stage === 'landed') return false;
    if (branch !== undefined && own !== undefined) return own === branch;
    // A number that the item is not known to have may be that of anyone's pull request.
    return state === 'open' || pr !== undefined || number === undefined;
  };
  const known = branches.find(fits);
  const hasOtherWork = branches.length > 0 || places.some(({ dirty }) => dirty.length > 0);
  if (!known && state === 'merged' && hasOtherWork) return branches;
  const earlier = state === 'merged' ? known?.pr : undefined;
  const pr = { ...earlier, number: number ?? earlier?.number, url: url ?? earlier?.url, state, observedAt: at };
  // A pull request takes what was pushed, and leaves a later commit behind. If it pushed, the next snapshot shows that.
  const isWatched = known?.checkoutId !== undefined && Boolean(checkout?.snapshot?.unpushed);
  const leftBehind = known?.stage === 'committed' && (state === 'merged' || isWatched);
  const stage = leftBehind ? 'committed' : state === 'open' ? 'pushed' : 'landed';
  const base = known ?? branchIn(checkout, branch);
  const work: BranchWork = { ...base, branch: base.branch ?? branch, stage, reason: undefined, pr, observedAt: at };
  return [work, ...branches.filter((each) => each !== known)].slice(0, KEPT.ofItem);
}

function branchesAfter(share: Share, act: Act, checkout: Checkout | undefined): BranchWork[] {
  const { branches, movedTo } = share;
  const head = checkout?.snapshot?.head;
  // A Pilot that looks on a timer may see a commit before it learns of the command.
  const seen = act.kind === 'commit' && branches.find((work) => work.untold && work.head === head);
  if (seen) return branches.map((work) => (work === seen ? amend(work, { untold: undefined }) : work));
  const others = branches.filter((work) => !isUnplaced(work));
  const made: BranchWork = { ...branches.find(isUnplaced), stage: 'committed', observedAt: act.at };
  if (act.kind === 'commit') return [made, ...others].slice(0, KEPT.ofItem);
  // A push that no command told of is found in git's log, often after a snapshot has shown its commit.
  const isLate = act.kind.startsWith('push') && act.command === undefined && branches.length === 0;
  if (isLate && movedTo && movedTo.head === head)
    return [{ ...movedTo, stage: act.kind === 'push.trunk' ? 'landed' : 'pushed', observedAt: act.at }];
  // Where no snapshot can show a commit, a push is the evidence that there was one.
  if (act.kind.startsWith('push')) return branches.length === 0 && head === undefined ? [made] : branches;
  if (act.kind === 'pr.open') return withPullRequest(share, act, 'open', checkout);
  return act.kind === 'pr.merge' ? withPullRequest(share, act, 'merged', checkout) : branches;
}

/** Adds an act to its item, and moves the item's delivery on where the act is known to have happened. */
export function followAct(draft: Draft, event: Logged<{ trunk?: boolean }>, act: Act): void {
  const id = shareIdOf(draft, event);
  changeShare(draft, id, act.at, (share) => ({
    acts: weightiestActs([act, ...share.acts], KEPT.ofItem, 0),
    actsCount: share.actsCount + 1,
    branches: act.ok ? branchesAfter(share, act, checkoutOf(draft, act)) : share.branches,
  }));
  if (act.ok && act.kind.startsWith('push'))
    followPush(draft, id, act, act.kind === 'push.trunk' || event.data.trunk === true);
}
