import { type Call, type Change, type Delivery, isEvident, type Moment } from '../oracle/facts.ts';
import type { Truth } from '../oracle/truth.ts';
import { names, type WorkStatus } from './replies.ts';
import { type Tally, verdictOf } from './tally.ts';

const STAGES: Delivery[] = ['uncommitted', 'committed', 'pushed', 'pr_open', 'landed', 'none'];

/** A part of an item's work: every stage at which it may have been observed. `none` is a part that may not count. */
type Part = Set<Delivery>;

function stagesOfCommit(truth: Truth, commit: string, call: Call, { trees, remotes }: Moment): Delivery[] {
  const { repo } = call.target;
  const remote = remotes.get(repo);
  const tree = trees.get(call.target);
  const hasPullRequest = truth.seats.some(({ acts }) =>
    acts.some((act) => act.repo === repo && act.kinds.includes('pr.open')),
  );
  const pushed: Delivery[] = hasPullRequest ? ['pushed', 'pr_open'] : ['pushed'];
  // Until the clone has fetched the trunk, nothing on the machine shows that the work has landed.
  if (remote?.onTrunk.has(commit)) return tree?.fetched.has(commit) ? ['landed'] : ['landed', ...pushed];
  if (remote?.anywhere.has(commit)) return pushed;
  return tree?.commits.includes(commit) ? ['committed'] : ['committed', 'none'];
}

function partOfChange(truth: Truth, change: Change, call: Call, doubtful: boolean): Part {
  const { history } = truth;
  const since = call.seat.looks.get(call.target)?.last ?? 0;
  const part: Part = new Set(doubtful || since < change.tick ? ['none'] : []);
  for (const moment of history.moments.slice(Math.max(since, change.tick))) {
    const tree = moment.trees.get(change.checkout);
    const changes = tree?.dirty.get(change.file)?.changes;
    if (changes?.includes(change)) part.add('uncommitted');
    else if (change.commit) for (const stage of stagesOfCommit(truth, change.commit, call, moment)) part.add(stage);
    else part.add('none');
  }
  // Work that was stashed still exists, and a file that somebody else went on with may count as theirs.
  const lost = history.losses.some(({ file }) => file.changes.includes(change));
  if (lost) part.add('uncommitted');
  const taken = history.changes.some(
    (later) =>
      later.tick > change.tick &&
      later.file === change.file &&
      later.checkout === change.checkout &&
      later.commit === change.commit &&
      later.call?.stretch !== call.stretch,
  );
  if (lost || taken) part.add('none');
  return part;
}

function partsOf(truth: Truth, key: string, repo: string): Part[] {
  const isOfItem = (call: Call | undefined): call is Call =>
    call?.stretch.item?.key === key && [...call.stretch.item.repos].some((each) => !repo || names(repo, each));
  const isDoubtful = (call: Call): boolean =>
    call.stretch.item?.repos.size !== 1 || call.conversation.resumedAt !== undefined;
  const { changes } = truth.history;
  const written = changes.flatMap((change) => {
    const call = [change.call, ...change.suspects].find(isOfItem);
    return call
      ? [partOfChange(truth, change, call, call !== change.call || !isEvident(change) || isDoubtful(call))]
      : [];
  });
  // What it committed or pushed of others' work may count as the item's, or not.
  const handled = truth.seats
    .flatMap(({ acts }) => acts.map(({ call }) => call))
    .filter(isOfItem)
    .map((call): Part => {
      const moments = truth.history.sinceLastLook(call.seat, call.target);
      const commits = new Set(
        changes.flatMap(({ commit, checkout }) => (commit && checkout.repo === call.target.repo ? commit : [])),
      );
      return new Set([
        'none',
        ...moments.flatMap((moment) => [...commits].flatMap((commit) => stagesOfCommit(truth, commit, call, moment))),
      ]);
    });
  return [...written, ...handled];
}

/** An item's delivery is that of its least advanced part, so it is fair if some part may be at it and none must be behind it. */
function fairDeliveries(parts: Part[]): Delivery[] {
  return STAGES.filter((stage, rank) => {
    const noneBehind = parts.every((part) => STAGES.slice(rank).some((later) => part.has(later)));
    return noneBehind && (stage === 'none' || parts.some((part) => part.has(stage)));
  });
}

export function judgeDeliveries(truth: Truth, { items }: WorkStatus, tally: Tally): void {
  for (const { key, repo = '', delivery } of items) {
    const note = tally.about(`${repo}${key}`);
    const taken = truth.items.some(
      (item) => item.key === key && [...item.repos].some((each) => !repo || names(repo, each)),
    );
    note({
      kind: 'work.listed',
      said: 'that it is an item',
      verdict: verdictOf(taken),
      truth: 'nobody was asked to work on it',
    });
    if (!taken) continue;
    const fair: string[] = fairDeliveries(partsOf(truth, key, repo));
    const verdict = delivery === 'unknown' ? 'unknown' : verdictOf(fair.includes(delivery));
    note({ kind: 'work.delivery', said: delivery, verdict, truth: `it is ${fair.join(' or ')}` });
  }
}
