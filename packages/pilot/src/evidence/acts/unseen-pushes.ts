import { gitFoldersOf } from '../git/checkout.ts';
import { headsSince, type LoggedPush, pushesSince, worktreesOf } from '../git/push-log.ts';
import { remoteNamesIn } from '../git/refs.ts';
import { runGit } from '../git/run-git.ts';
import { addressOf, repositoryAt } from './act.ts';
import type { Finding } from './finding.ts';
import type { RefsReader } from './lookups.ts';
import type { PushLedger } from './push-ledger.ts';
import type { RefUpdate } from './push-report.ts';
import { describePush, isTrunk, NO_CONTEXT, type PushContext } from './push-targets.ts';
import type { Verdict } from './verdict.ts';

/** Where and when to look for pushes that no command names. */
export interface Watch {
  /** The stretch that they are recorded for. */
  id: string;
  checkouts: string[];
  since: number;
  until?: number;
  /** Nothing shows that the agent was at work all that time, so a push may be a person's. */
  unsure?: boolean;
  ledger?: PushLedger;
}

export interface Means {
  refsOf: RefsReader;
  deadline: number;
  /** What git reported in the call's output, and no typed push explains. */
  report: RefUpdate[];
}

export interface Sighting {
  finding: Finding;
  ok: Verdict;
  /** Git did not say in time whether it was forced, or where the trunk is. */
  unclear?: boolean;
}

/** More in one call are a mirror or a migration, and are counted in one act. */
const MOST_LOOKED_INTO = 8;
const NO_COMMIT = /^0+$/;

/** The pushes that a script, an alias or a tool made, but for those in `explained`. Starts git only if there are any. */
export async function unseenPushes(watch: Watch, explained: LoggedPush[], means: Means): Promise<Sighting[]> {
  const repositories = new Map<string, { checkout: string; own: string[] }>();
  for (const checkout of watch.checkouts) {
    const git = gitFoldersOf(checkout);
    if (git) repositories.set(git.common, { checkout, own: [...(repositories.get(git.common)?.own ?? []), git.own] });
  }
  const sightings: Sighting[] = [];
  for (const [common, { checkout, own }] of repositories) {
    const pushes = pushesSince(common, watch.since).filter(
      (push) => push.at <= (watch.until ?? Infinity) && !explained.some((known) => isSame(known, push)),
    );
    if (pushes.length > 0) sightings.push(...(await new Inquest(watch, checkout, own, means).judge(pushes)));
  }
  return sightings;
}

const isSame = (a: LoggedPush, b: LoggedPush): boolean =>
  a.common === b.common && a.tracking === b.tracking && a.to === b.to && a.at === b.at;

/** Works out whose the pushes of one repository are, and what they did. */
class Inquest {
  private readonly heads = new Map<string, string[]>();

  constructor(
    private readonly watch: Watch,
    private readonly checkout: string,
    /** The git folders of the worktrees that the agent was in. */
    private readonly own: string[],
    private readonly means: Means,
  ) {}

  async judge(pushes: LoggedPush[]): Promise<Sighting[]> {
    const mine: [LoggedPush, sure: boolean][] = [];
    for (const push of pushes) {
      const sure = await this.take(push);
      if (sure !== undefined) mine.push([push, sure]);
    }
    if (mine.length === 0) return [];
    const context = await this.means.refsOf(this.checkout);
    const isToTrunk = ([push]: [LoggedPush, boolean]): number => Number(aimOf(push, context ?? NO_CONTEXT).trunk);
    const ranked = mine.length > MOST_LOOKED_INTO ? mine.toSorted((a, b) => isToTrunk(b) - isToTrunk(a)) : mine;
    const rest = ranked.splice(MOST_LOOKED_INTO);
    const sightings = await Promise.all(ranked.map(([push, sure]) => this.describe(push, sure, context)));
    if (rest.length === 0) return sightings;
    const finding: Finding = {
      kind: 'push',
      summary: `Push to ${rest.length} more refs`,
      repo: sightings[0]?.finding.repo,
    };
    return [...sightings, { finding, ok: rest.every(([, sure]) => sure) || null, unclear: true }];
  }

  /** True: the agent's. False: perhaps the agent's. Undefined: another's, or recorded already. */
  private async take(push: LoggedPush): Promise<boolean | undefined> {
    const { ledger, id, unsure } = this.watch;
    const isHere = this.own.some((worktree) => this.held(worktree, push));
    const isElsewhere = !isHere && worktreesOf(push.common).some((worktree) => this.held(worktree, push));
    if (isElsewhere && !(await this.carriesOwnWork(push))) return undefined;
    const contested = ledger?.rivalsAt(push.at).some(({ checkouts }) =>
      checkouts.some((checkout) => {
        const git = gitFoldersOf(checkout);
        return git?.common === push.common && (!isHere || this.held(git.own, push));
      }),
    );
    // The call that is still running will tell of it.
    if (unsure && contested) return undefined;
    const sure = !unsure && !isElsewhere && !contested;
    const earlier = ledger?.credit(push, id, sure ? 'seen' : 'doubted');
    // A client may tell of one call twice.
    if (!earlier || (earlier.agent === ledger?.agent && earlier.stretch === id)) return sure;
    return earlier.basis === 'doubted' && earlier.agent !== ledger?.agent && !unsure ? false : undefined;
  }

  private held(worktree: string, { to }: LoggedPush): boolean {
    const heads = this.heads.get(worktree) ?? headsSince(worktree, this.watch.since);
    this.heads.set(worktree, heads);
    return heads.includes(to);
  }

  /** A script may merge the agent's branch in another worktree, and push from there. */
  private async carriesOwnWork({ from, to }: LoggedPush): Promise<boolean> {
    if (NO_COMMIT.test(from)) return false;
    const [isInNew, isInOld] = await Promise.all([this.isAncestor('HEAD', to), this.isAncestor('HEAD', from)]);
    return isInNew === true && isInOld === false;
  }

  private isAncestor(older: string, newer: string): Promise<boolean | undefined> {
    const args = ['rev-list', '--max-count=1', older, `^${newer}`, '--'];
    return runGit(this.checkout, args, this.means.deadline).then(
      (lacking) => lacking === '',
      () => undefined,
    );
  }

  private async describe(push: LoggedPush, sure: boolean, context: PushContext | undefined): Promise<Sighting> {
    const aim = aimOf(push, context ?? NO_CONTEXT);
    const address = addressOf(aim.remote, (context ?? NO_CONTEXT).config);
    const reported = this.means.report.findLast(
      (each) => each.ref === aim.destination && address.endsWith(each.address),
    );
    const isForward = reported
      ? !reported.forced
      : NO_COMMIT.test(push.from) || (await this.isAncestor(push.from, push.to));
    const [finding] = describePush([{ ...aim, source: push.to, inferred: true, force: isForward === false }]) as [
      Finding,
    ];
    const summary = sure ? finding.summary : `Perhaps another's: ${finding.summary}`;
    const unclear = !context || isForward === undefined;
    return { finding: { ...finding, summary, repo: repositoryAt(address) }, ok: sure || null, unclear };
  }
}

/** A remote's name may hold a slash too. */
function aimOf(
  { tracking }: LoggedPush,
  { config, trunks }: PushContext,
): { remote: string; destination: string; trunk: boolean } {
  const parts = tracking.split('/');
  const length = parts.findLastIndex((_, index) => config.has(`remote.${parts.slice(0, index).join('/')}.url`));
  const remote = parts.slice(0, Math.max(1, length)).join('/');
  const destination = tracking.slice(remote.length + 1);
  return { remote, destination, trunk: isTrunk(destination, trunks.get(remote)) };
}

/**
 * A tag, a deletion, a push to an address and a branch that the clone does not track leave no log. Git's report in the
 * output is then all there is, and the output may be quoting an older one.
 */
export async function unloggedPushes(checkout: string, { report, refsOf }: Means): Promise<Sighting[]> {
  if (report.length === 0) return [];
  const { config, trunks, refs } = (await refsOf(checkout)) ?? NO_CONTEXT;
  const remotes = remoteNamesIn(config);
  return [...new Set(report.map(({ address }) => address))].slice(0, MOST_LOOKED_INTO).flatMap((address) => {
    const name = remotes.find((remote) => addressOf(remote, config).endsWith(address));
    const targets = report
      .filter((each) => each.address === address && !refs.has(`refs/remotes/${name}/${each.ref}`))
      .map(({ ref, forced, deleted, tag }) => ({
        remote: name ?? repositoryAt(address) ?? 'a remote',
        source: deleted ? '' : ref,
        destination: ref,
        inferred: true,
        force: forced,
        trunk: !tag && isTrunk(ref, trunks.get(name ?? '')),
      }));
    return describePush(targets).map((finding) => ({
      finding: { ...finding, summary: `By its output: ${finding.summary}`, repo: repositoryAt(address) },
      ok: null,
    }));
  });
}
