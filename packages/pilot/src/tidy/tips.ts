import { cleanProse, type PilotData } from '@muster/domain';
import type { Landings } from '../evidence/landing/landing.ts';
import type { PullRequest } from './forge.ts';

export type Tip = NonNullable<PilotData<'delivery.observed'>['tips']>[number];
export type Head = Pick<Tip, 'head' | 'branch'>;

/** A tip as git knows it, and what it takes to find its pull request. */
export interface JudgedTip {
  tip: Tip;
  /** Its own commit, and the later ones that are known to hold its work. */
  carriers: string[];
  /** Its branch's name on the remote. Absent for work done on the trunk. */
  pushedAs?: string;
  /** git could not be read. */
  failed?: boolean;
}

type Finding = Omit<JudgedTip, 'tip'> & Pick<Tip, 'stage' | 'reason'>;

const MOST_COMMITS = 20;
const SUBJECT_CHARS = 200;
const ON_NO_BRANCH = 'Its commit is on no branch any more, and no trunk that was fetched has its changes.';

const remoteBranchOf = (ref: string): string | undefined => /^refs\/remotes\/[^/]+\/(?!HEAD$)(.+)$/.exec(ref)?.[1];

/**
 * How far the work up to each head has come. `heads` are oldest first, and `current` is one that is checked out on no branch.
 * What git cannot tell is the stage `unknown`.
 */
export async function judgeTips(landings: Landings, heads: Head[], current?: string): Promise<JudgedTip[]> {
  const judged: JudgedTip[] = [];
  /** For a commit, what was found of the later heads that hold it. */
  const beneath = new Map<string, Finding[]>();
  for (const seen of heads.toReversed()) {
    try {
      const commits = await landings.commitsAhead(seen.head);
      const later = beneath.get(seen.head) ?? [];
      const found = await judge(landings, seen, commits.length === 0, later, seen.head === current);
      const { stage, reason, pushedAs } = found;
      for (const { id } of commits) beneath.set(id, [...(beneath.get(id) ?? []), found]);
      const newest = commits
        .slice(0, MOST_COMMITS)
        .map(({ id, subject }) => ({ id, subject: cleanProse(subject, SUBJECT_CHARS) }));
      const carriers = [...new Set([seen.head, ...[found, ...later].flatMap((each) => each.carriers)])];
      judged.unshift({
        tip: { ...seen, stage, reason, ...(newest.length > 0 && { commits: newest }) },
        carriers,
        pushedAs,
      });
    } catch (error) {
      judged.unshift({
        tip: { ...seen, stage: 'unknown', reason: (error as Error).message },
        carriers: [seen.head],
        pushedAs: seen.branch,
        failed: true,
      });
    }
  }
  return judged;
}

async function judge(
  landings: Landings,
  { head, branch }: Head,
  onTrunk: boolean,
  later: Finding[],
  checkedOut: boolean,
  isCopy = false,
): Promise<Finding> {
  const own = { carriers: [head], pushedAs: branch && !landings.isTrunk(branch) ? branch : undefined };
  // A squash matches only the last commit of its branch.
  if (onTrunk || later.some(({ stage }) => stage === 'landed') || (await landings.hasLanded(head)))
    return { ...own, stage: 'landed' };
  const holders = await landings.branchesHolding(head);
  for (const { tip } of holders) if (await landings.hasLanded(tip)) return { ...own, stage: 'landed' };
  const remote = holders.flatMap(({ ref }) => remoteBranchOf(ref) ?? []);
  const carriers = [head, ...holders.map(({ tip }) => tip)];
  if (remote.length > 0)
    return { stage: 'pushed', carriers, pushedAs: remote.find((name) => name === branch) ?? remote[0] };
  // Its branch may have gone on since the squash, or been rebased over it.
  for (const commit of await landings.builtOn(head, branch))
    if (await landings.hasLanded(commit)) return { ...own, stage: 'landed' };
  if (isCopy) return { ...own, stage: 'committed' };
  // A branch that was left behind may still hold a commit whose copy has gone further.
  for (const copy of await landings.copiesOf(head, branch)) {
    const found = await judge(landings, { head: copy, branch }, false, [], false, true);
    if (found.stage !== 'committed') return found;
  }
  if (holders.length > 0 || checkedOut) return { ...own, stage: 'committed', carriers };
  const successor = branch && (await landings.rewriteOf(head, branch));
  if (successor) return judge(landings, { head: successor, branch }, false, [], false);
  return later.find(({ stage }) => stage !== 'unknown') ?? { ...own, stage: 'unknown', reason: ON_NO_BRANCH };
}

/**
 * Adds the pull request that holds a tip's work. A branch's name alone does not say which that is, since names are
 * used again, and in other forks. One that was merged into another branch than the trunk has not landed.
 */
export function withPullRequest({ tip, carriers }: JudgedTip, candidates: PullRequest[], landings: Landings): Tip {
  const holding = candidates.filter(({ commits }) => carriers.some((commit) => commits.includes(commit)));
  const landed = holding.find(({ state, base }) => state === 'merged' && landings.isTrunk(base));
  const found = landed ?? holding.find(({ state }) => state === 'open') ?? holding[0];
  if (!found) return tip;
  const { number, url, state, checks } = found;
  const stage = landed || tip.stage === 'landed' ? 'landed' : 'pushed';
  return { ...tip, stage, reason: undefined, pr: { number, url, state, checks } };
}
