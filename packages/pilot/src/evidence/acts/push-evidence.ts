import { type LoggedPush, stoodSince } from '../git/push-log.ts';
import type { GitFolders } from '../git/refs.ts';
import type { Standing } from '../shell/simple-commands.ts';
import { addressOf } from './act.ts';
import { type RefUpdate, reportedUpdates } from './push-report.ts';
import { isTrunk, type PushContext, type PushTarget } from './push-targets.ts';
import { type Ending, proven, refused, type Verdict } from './verdict.ts';

/** One `git push` of a line, with what git knows of its repository. */
export interface PlacedPush {
  standing: Standing;
  targets: PushTarget[];
  context: PushContext;
  /** The branch checked out when git was asked. */
  head?: string;
  /** The branch changed while the line ran, and not by the line's own words. */
  switched?: boolean;
  git?: GitFolders;
  /** The pushes that its repository logged while the line ran. */
  log: LoggedPush[];
}

/** One ref that one push aims at. */
export interface Attempt extends PushTarget {
  push: PlacedPush;
}

/** `current`: git had nothing to send. */
export type PushVerdict = Verdict | 'current';

const PUSH_FAILED = /^error: failed to push|^ ! \[|^fatal: |^and the repository exists\./m;
/** The remote may have taken the push before the line went dead. */
const CUT_OFF = /hung up unexpectedly|RPC failed|unexpected disconnect/;

/** Bounds the work on a report of thousands of tags. */
const MOST_REFS = 20;

const addressFor = ({ remote, push }: Attempt): string => addressOf(remote, push.context.config);

/** Weighs all the pushes of a line together, because git's word on one must not vouch for another. */
export class PushEvidence {
  readonly attempts: Attempt[];
  private readonly report: RefUpdate[];
  private readonly oneRemote: boolean;

  constructor(
    private readonly pushes: PlacedPush[],
    private readonly ending: Ending,
  ) {
    const aimed = pushes.flatMap((push) => push.targets.map((target) => ({ ...target, push })));
    this.report = reportedUpdates(ending.output);
    this.oneRemote = new Set(aimed.map(addressFor)).size === 1;
    this.attempts = aimed.flatMap((attempt) => this.corrected(attempt, aimed));
  }

  /** A push counts as done only on git's word: its log of the remote branch, its report, or its own exit code. */
  judge(attempt: Attempt): PushVerdict {
    const { standing, targets } = attempt.push;
    const output = this.ending.output ?? '';
    const alone = this.pushes.length === 1;
    const isCutOff = CUT_OFF.test(output);
    const isCurrent = alone && /^Everything up-to-date/m.test(output);
    const failed = targets.length === 1 && refused(standing, this.ending) && !attempt.destination?.includes('*');
    // Where the command itself says that it sent nothing, what the log shows is another's push.
    const sentNothing = (failed || isCurrent) && !isCutOff && this.reportedAt(attempt).length === 0;
    if (!sentNothing && this.arrived(attempt)) return true;
    if (standing.background || isCutOff) return null;
    if (isCurrent) return 'current';
    if (attempt.push.switched && attempt.inferred && !failed) return null;
    if (proven(standing, this.ending)) {
      const named = !/[*$`]/.test(attempt.destination ?? '*');
      const isPassedOver = alone && named && targets.length > 1 && this.report.length > 0;
      return isPassedOver || wasCurrent(attempt, this.ending.startedAt) ? 'current' : true;
    }
    if (failed) return false;
    return PUSH_FAILED.test(output) && stillBehind(attempt) ? false : null;
  }

  logged({ remote, destination, push }: Attempt): LoggedPush[] {
    return push.log.filter(({ tracking }) => tracking === `${remote}/${destination}`);
  }

  /** What the output reports of refs at which no typed push aims. */
  unexplainedReport(): RefUpdate[] {
    const explained = new Set(this.attempts.flatMap((attempt) => this.reportedAt(attempt)));
    const sendsTags = this.attempts.some(({ destination }) => destination?.includes('*'));
    return this.report.filter((update) => !explained.has(update) && !(sendsTags && update.tag));
  }

  /** Where a variable, a setting or a failed `git checkout` hides the destination, git names it. */
  private corrected(attempt: Attempt, aimed: Attempt[]): Attempt[] {
    if (attempt.source === '' || this.countUpdates(attempt) > 0) return [attempt];
    const { head, context, log, standing, switched } = attempt.push;
    // Whoever switched branches may have pushed too, so the log speaks only for a push that is known to have worked.
    const trustsLog = !switched || proven(standing, this.ending);
    const at = (destination: string): Attempt => ({
      ...attempt,
      destination,
      trunk: isTrunk(destination, context.trunks.get(attempt.remote)),
    });
    const sources = [attempt.source, ...(attempt.inferred ? [head] : [])].map((name) =>
      context.refs.get(`refs/heads/${name}`),
    );
    const logged = log
      .filter(({ tracking, to }) => tracking.startsWith(`${attempt.remote}/`) && sources.includes(to))
      .map(({ tracking }) => tracking.slice(attempt.remote.length + 1));
    const reported = attempt.inferred
      ? [...this.reportedFor(attempt).map(({ ref }) => ref), ...(head && trustsLog ? [head] : [])]
      : [];
    const found = [...new Set([...reported, ...(refused(standing, this.ending) || !trustsLog ? [] : logged)])]
      .slice(0, MOST_REFS)
      .map(at)
      .filter((other) => this.countUpdates(other) > 0 && !aimed.some((known) => sameAim(known, other)));
    return found.length > 0 ? found : [attempt];
  }

  /** In `git push || git push --force`, one update is one act. */
  private arrived(attempt: Attempt): boolean {
    const updates = this.countUpdates(attempt);
    if (updates === 0) return false;
    const rivals = this.attempts.filter((other) => sameAim(other, attempt));
    if (updates >= rivals.length) return true;
    const isProven = ({ push }: Attempt): number => Number(proven(push.standing, this.ending));
    const alike = rivals.filter(({ force }) => force === attempt.force).sort((a, b) => isProven(b) - isProven(a));
    const theirs = this.reportedAt(attempt).filter(({ forced }) => forced === attempt.force);
    return alike.indexOf(attempt) < (alike.length === rivals.length ? updates : theirs.length);
  }

  private countUpdates(attempt: Attempt): number {
    return Math.max(this.logged(attempt).length, this.reportedAt(attempt).length);
  }

  private reportedFor(attempt: Attempt): RefUpdate[] {
    return this.oneRemote ? this.report : this.report.filter(({ address }) => addressFor(attempt).endsWith(address));
  }

  private reportedAt(attempt: Attempt): RefUpdate[] {
    const name = attempt.destination?.replace(/^refs\/tags\//, '');
    return this.reportedFor(attempt).filter(({ ref }) => ref === name);
  }
}

const sameAim = (a: Attempt, b: Attempt): boolean => a.destination === b.destination && addressFor(a) === addressFor(b);

/** Only a remote that is tracked would have had its remote-tracking branch moved by a push that arrived. */
function stillBehind({ remote, source, destination, push: { context } }: Attempt): boolean {
  const local = context.refs.get(`refs/heads/${source}`);
  const tracked = context.config.get(`remote.${remote}.fetch`)?.includes('refs/heads/*') === true;
  return tracked && local !== undefined && local !== context.refs.get(`refs/remotes/${remote}/${destination}`);
}

/** A quiet push exits 0 with nothing to send, too. Its remote-tracking branch was then at its commit before it ran. */
function wasCurrent({ remote, source, destination, push: { context, git } }: Attempt, startedAt?: number): boolean {
  const local = context.refs.get(`refs/heads/${source}`);
  const tracking = `${remote}/${destination}`;
  if (!git || !startedAt || !local || local !== context.refs.get(`refs/remotes/${tracking}`)) return false;
  return stoodSince(git.common, tracking, local, startedAt);
}
