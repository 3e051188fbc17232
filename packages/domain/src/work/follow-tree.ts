import { LIMITS } from '../limits.ts';
import { amend } from '../state/amend.ts';
import { type Checkout, checkoutIdOf, type Snapshot, type TrackedFile } from '../state/checkout.ts';
import type { Draft, Logged } from '../state/draft.ts';
import { KEPT } from '../state/kept.ts';
import { ownerOf } from '../state/run.ts';
import type { BranchWork, Share, WorkPlace } from '../state/share.ts';
import { isTrunk } from './follow-acts.ts';
import { changeShare, outdate, shareIdOf, withFiles } from './shares.ts';

/** What a Pilot says of how the tree came to be as it is. */
interface Account {
  baseline?: boolean;
  committed?: { head: string; paths: string[] }[];
  unclaimed?: boolean;
}

/** What changed in a checkout between two snapshots. */
interface Change extends Account {
  checkout: Checkout;
  checkoutId: string;
  was?: Snapshot;
  now: Snapshot;
  edited: TrackedFile[];
  /** The paths that are no longer dirty. */
  cleaned: Set<string>;
  headMoved: boolean;
  sameBranch: boolean;
}

function compare(
  was: Snapshot | undefined,
  checkout: Checkout,
  now: Snapshot,
  { committed, unclaimed }: Account,
): Change {
  const before = new Map(was?.files.map((file) => [file.path, file]));
  const cleaned = new Set(now.filesOmitted === 0 ? before.keys() : []);
  const edited = now.files.filter(({ path, hash, status, lastChangedAt, runId }) => {
    const known = before.get(path);
    cleaned.delete(path);
    if (!known || (known.status === 'deleted') !== (status === 'deleted')) return true;
    // Its author may be known only after another look has seen the change.
    if (runId !== undefined && known.runId === undefined) return true;
    return hash !== undefined && known.hash !== undefined ? hash !== known.hash : lastChangedAt !== known.lastChangedAt;
  });
  const headMoved = was !== undefined && now.head !== undefined && was.head !== now.head;
  const checkoutId = checkoutIdOf(checkout.repo);
  const sameBranch = was?.branch === now.branch;
  return { checkout, checkoutId, was, now, edited, cleaned, headMoved, sameBranch, committed, unclaimed };
}

/** A pull or a change of branch moves HEAD as a commit does, so it takes more to say that the item's work was committed. */
function stageOfCommit(change: Change, committedFiles: boolean, inHand: boolean): BranchWork['stage'] | undefined {
  const { was, now, headMoved, sameBranch } = change;
  if (!headMoved) return undefined;
  const gained = sameBranch && (now.unpushed === undefined || now.unpushed > (was?.unpushed ?? 0));
  if (!committedFiles) return inHand && gained && !change.unclaimed ? 'committed' : undefined;
  if (now.unpushed !== 0) return 'committed';
  return sameBranch && !isTrunk(now.branch) ? 'pushed' : 'unknown';
}

/** A script that edits, commits and pushes leaves no dirty file and no unpushed commit for a snapshot to show. */
const mayHideWork = (branches: BranchWork[], { now, headMoved, unclaimed }: Change): boolean =>
  headMoved && !unclaimed && now.unpushed === 0 && branches.length === 0;

function stageOfUnseenWork({ acts, branches }: Share, change: Change): BranchWork['stage'] | undefined {
  const { was } = change;
  if (!was || !mayHideWork(branches, change)) return undefined;
  const pushes = acts.filter(({ kind, ok, at }) => ok && kind.startsWith('push') && at >= was.observedAt);
  if (pushes.length === 0) return undefined;
  return pushes.some(({ kind }) => kind === 'push.trunk') ? 'landed' : 'pushed';
}

/** Gives the commits that an act told of their checkout, and their branch and head if the agent has not left them. */
function place(work: BranchWork, { checkoutId, was, now, headMoved, sameBranch }: Change): BranchWork {
  const isHere = work.branch === undefined ? sameBranch || !isTrunk(now.branch) : work.branch === now.branch;
  const branch = work.branch ?? (isHere ? now.branch : was?.branch);
  return amend(work, { checkoutId, branch, head: isHere && (headMoved || !was) ? now.head : undefined });
}

function advance(work: BranchWork, change: Change, inHand: boolean): BranchWork {
  const { checkoutId, was, now, headMoved } = change;
  if (work.checkoutId !== checkoutId || work.stage === 'landed' || now.head === undefined) return work;
  // The commits were made first, and given a branch of their own afterwards.
  const renamed = inHand && work.stage === 'committed' && work.head === now.head;
  if (work.branch !== now.branch && !renamed) return work;
  const seen = amend(work, { branch: now.branch, observedAt: now.observedAt });
  if (work.stage === 'committed' && now.unpushed === 0 && !headMoved && was?.unpushed)
    return amend(seen, { stage: 'pushed' });
  if (work.stage === 'committed' && now.unpushed === 0 && headMoved)
    return amend(seen, { stage: 'unknown', reason: 'Its commit was pushed or dropped.' });
  // A rebase or an amendment.
  const isRewritten = inHand && headMoved && change.sameBranch && !change.unclaimed && work.stage !== 'pushed';
  if (isRewritten && now.unpushed) return amend(seen, { stage: 'committed', head: now.head });
  return renamed ? seen : work;
}

/** The commit that took the last of these files. Later ones may be anyone's. */
function lastCommitOf(paths: string[], { committed = [], now }: Change): string | undefined {
  const order = new Map(committed.flatMap((commit, index) => commit.paths.map((path) => [path, index])));
  return committed[Math.max(...paths.map((path) => order.get(path) ?? committed.length))]?.head ?? now.head;
}

function branchesAfter(share: Share, change: Change, committedFiles: string[], inHand: boolean): BranchWork[] {
  const { checkoutId, was, now, headMoved, sameBranch } = change;
  const fromAct =
    inHand && (headMoved || !was) ? share.branches.find((work) => work.checkoutId === undefined) : undefined;
  const unseen = inHand ? stageOfUnseenWork(share, change) : undefined;
  const stage = fromAct ? undefined : (unseen ?? stageOfCommit(change, committedFiles.length > 0, inHand));
  const rest = share.branches.filter((work) => work !== fromAct);
  if (!fromAct && !stage) return rest.map((work) => advance(work, change, inHand));
  const isDoubtful = stage === 'unknown';
  // The agent's own later commits are the item's too.
  const head = inHand && !change.unclaimed ? now.head : lastCommitOf(committedFiles, change);
  const made: BranchWork = fromAct
    ? place(fromAct, change)
    : {
        checkoutId,
        branch: isDoubtful ? was?.branch : now.branch,
        head: isDoubtful && !sameBranch && head === now.head ? undefined : head,
        stage: stage ?? 'unknown',
        untold: true,
        reason: isDoubtful ? 'Its files were committed and pushed, or put aside.' : undefined,
        observedAt: now.observedAt,
      };
  const known = rest.find((work) => work.checkoutId === checkoutId && work.branch === made.branch);
  const pr = made.pr ?? (known?.pr?.state === 'merged' ? undefined : known?.pr);
  return [amend(made, { commits: known?.commits, pr }), ...rest.filter((work) => work !== known)].slice(0, KEPT.ofItem);
}

function follow(share: Share, change: Change, written: string[], inHand: boolean): Partial<Share> | undefined {
  const { checkout, checkoutId, now, edited, cleaned, headMoved } = change;
  const here = share.places.find((each) => each.checkoutId === checkoutId);
  const stillDirty = here?.dirty.filter((path) => !cleaned.has(path)) ?? [];
  const lostFiles = stillDirty.length < (here?.dirty.length ?? 0);
  const putAside = new Set(lostFiles ? checkout.vanished?.paths : []);
  const committedFiles = here?.dirty.filter((path) => cleaned.has(path) && !putAside.has(path)) ?? [];
  const branches = branchesAfter(share, change, committedFiles, inHand);
  const moved =
    branches.length !== share.branches.length || branches.some((work, index) => work !== share.branches[index]);
  // A commit cleans files and moves HEAD, and leaves what was checked as it was.
  const differs = inHand
    ? edited.length > 0 || cleaned.size > 0 !== headMoved
    : (lostFiles && !headMoved) || edited.some(({ path }) => stillDirty.includes(path));
  const outdates = differs && share.lastCheck !== undefined && !share.lastCheck.outdated;
  const move = inHand &&
    mayHideWork(branches, change) && { movedTo: { checkoutId, branch: now.branch, head: now.head } };
  if (written.length === 0 && !lostFiles && !moved && !outdates) return move || undefined;
  const dirty = [...new Set([...stillDirty, ...written])].slice(0, LIMITS.filesPerSnapshot);
  const seen: WorkPlace = {
    checkoutId,
    repo: checkout.repo,
    branch: now.branch ?? here?.branch,
    dirty,
    gone: now.gone,
    observedAt: now.observedAt,
  };
  const holdsWork = here || dirty.length > 0 || moved;
  return {
    places: holdsWork ? [seen, ...share.places.filter((each) => each !== here)].slice(0, KEPT.ofItem) : share.places,
    branches,
    ...move,
    ...withFiles(share, written),
    editedAt: written.length > 0 ? now.observedAt : share.editedAt,
    lastCheck: outdates ? outdate(share) : share.lastCheck,
  };
}

/** The other items whose work this change may have moved. Most snapshots concern none, and load no share. */
function othersConcerned(draft: Draft, { checkoutId, was, now, edited, cleaned }: Change): string[] {
  const touched = cleaned.size > 0 || edited.some(({ dirtySince, lastChangedAt }) => dirtySince < lastChangedAt);
  const emptied = now.unpushed === 0 && Boolean(was?.unpushed);
  if (!touched && !emptied) return [];
  const { entries = [] } = draft.get('unlanded', checkoutId) ?? {};
  return entries
    .filter(({ stage, branch }) =>
      stage === 'uncommitted' ? touched : stage === 'committed' && emptied && branch === now.branch,
    )
    .map(({ id }) => id);
}

/** Carries a checkout's new snapshot into the delivery of the items that have work there. */
export function followTree(draft: Draft, event: Logged<Account>, was: Snapshot | undefined, checkout: Checkout): void {
  if (!checkout.snapshot) return;
  const change = compare(was, checkout, checkout.snapshot, event.data);
  const inHand = shareIdOf(draft, event);
  const written = new Map<string | undefined, string[]>([[inHand, []]]);
  const owner = ownerOf(draft, event);
  for (const { path, runId } of change.edited) {
    if (runId === undefined) continue;
    const id = runId === owner ? inHand : draft.get('run', runId)?.workId;
    if (!written.get(id)?.push(path)) written.set(id, [path]);
  }
  for (const id of new Set([...written.keys(), ...othersConcerned(draft, change)])) {
    // What moved before a baseline was none of the new run's doing.
    const isActor = id === inHand && !event.data.baseline;
    changeShare(draft, id, event.at, (share) => follow(share, change, written.get(id) ?? [], isActor));
  }
}
