import { join } from 'node:path';
import { reflogSince } from '../git/reflog.ts';
import type { GitFolders } from '../git/refs.ts';
import type { Standing } from '../shell/simple-commands.ts';
import { isTrunk, type PushContext, type PushTarget } from './push-targets.ts';
import { type Ending, proven, refused, type Verdict } from './verdict.ts';

/** One `git push` of a line, with what git knows of its repository. */
export interface PlacedPush {
  standing: Standing;
  targets: PushTarget[];
  context: PushContext;
  /** The branch checked out when git was asked. */
  head?: string;
  git?: GitFolders;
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

const addressOf = ({ remote, push: { context } }: Attempt): string =>
  context.config.get(`remote.${remote}.pushurl`) ?? context.config.get(`remote.${remote}.url`) ?? remote;

/** Weighs all the pushes of a line together, because git's word on one must not vouch for another. */
export class PushEvidence {
  readonly attempts: Attempt[];
  private readonly report: Landing[];
  private readonly oneRemote: boolean;

  constructor(
    private readonly pushes: PlacedPush[],
    private readonly ending: Ending,
  ) {
    const aimed = pushes.flatMap((push) => push.targets.map((target) => ({ ...target, push })));
    this.report = reportedLandings(ending.output);
    this.oneRemote = new Set(aimed.map(addressOf)).size === 1;
    this.attempts = aimed.flatMap((attempt) => this.corrected(attempt, aimed));
  }

  /** A push counts as done only on git's word: its log of the remote branch, its report, or its own exit code. */
  judge(attempt: Attempt): PushVerdict {
    const { standing, targets } = attempt.push;
    const output = this.ending.output ?? '';
    if (this.landed(attempt)) return true;
    if (standing.background || CUT_OFF.test(output)) return null;
    const alone = this.pushes.length === 1;
    const named = !/[*$`]/.test(attempt.destination ?? '*');
    if (alone && /^Everything up-to-date/m.test(output)) return 'current';
    if (proven(standing, this.ending)) {
      return alone && named && targets.length > 1 && this.report.length > 0 ? 'current' : true;
    }
    if (targets.length === 1 && refused(standing, this.ending) && !attempt.destination?.includes('*')) return false;
    return PUSH_FAILED.test(output) && stillBehind(attempt) ? false : null;
  }

  /** Where a variable or a failed `git checkout` hides the destination, git names it. */
  private corrected(attempt: Attempt, aimed: Attempt[]): Attempt[] {
    if (!attempt.inferred || this.countLandings(attempt) > 0) return [attempt];
    const { head, context } = attempt.push;
    const at = (destination: string): Attempt => ({
      ...attempt,
      destination,
      trunk: isTrunk(destination, context.trunks.get(attempt.remote)),
    });
    const refs = new Set([...this.reportedFor(attempt).map(({ ref }) => ref), ...(head ? [head] : [])]);
    const found = [...refs]
      .slice(0, MOST_REFS)
      .map(at)
      .filter((other) => this.countLandings(other) > 0 && !aimed.some((known) => sameAim(known, other)));
    return found.length > 0 ? found : [attempt];
  }

  /** In `git push || git push --force`, one landing is one act. */
  private landed(attempt: Attempt): boolean {
    const landings = this.countLandings(attempt);
    if (landings === 0) return false;
    const rivals = this.attempts.filter((other) => sameAim(other, attempt));
    if (landings >= rivals.length) return true;
    const isProven = ({ push }: Attempt): number => Number(proven(push.standing, this.ending));
    const alike = rivals.filter(({ force }) => force === attempt.force).sort((a, b) => isProven(b) - isProven(a));
    const theirs = this.reportedAt(attempt).filter(({ forced }) => forced === attempt.force);
    return alike.indexOf(attempt) < (alike.length === rivals.length ? landings : theirs.length);
  }

  private countLandings(attempt: Attempt): number {
    const { remote, destination = '', push } = attempt;
    const file = push.git && join(push.git.common, 'logs/refs/remotes', remote, destination);
    const log = file ? reflogSince(file, this.ending.startedAt, { surely: true }) : [];
    const logged = log.filter((entry) => entry === 'update by push');
    return Math.max(logged.length, this.reportedAt(attempt).length);
  }

  private reportedFor(attempt: Attempt): Landing[] {
    return this.oneRemote ? this.report : this.report.filter(({ address }) => addressOf(attempt).endsWith(address));
  }

  private reportedAt(attempt: Attempt): Landing[] {
    const name = attempt.destination?.replace(/^refs\/tags\//, '');
    return this.reportedFor(attempt).filter(({ ref }) => ref === name);
  }
}

const sameAim = (a: Attempt, b: Attempt): boolean => a.destination === b.destination && addressOf(a) === addressOf(b);

/** Only a remote that is tracked would have had its remote-tracking branch moved by a push that landed. */
function stillBehind({ remote, source, destination, push: { context } }: Attempt): boolean {
  const local = context.refs.get(`refs/heads/${source}`);
  const tracked = context.config.get(`remote.${remote}.fetch`)?.includes('refs/heads/*') === true;
  return tracked && local !== undefined && local !== context.refs.get(`refs/remotes/${remote}/${destination}`);
}

/** A ref that git's own report of a push names as updated. */
interface Landing {
  /** The remote's address, which git prints without its user and password. */
  address: string;
  ref: string;
  forced: boolean;
}

/** A fetch reports in the same form, under "From". */
const REPORT_LINE =
  /^(?:To (?:\w+:\/\/)?(?<to>\S.*)|From \S| (?<flag>[ +*-]) (?:\w+\.\.\.?\w+|\[(?:new \w+|deleted)\]) +(?:\S+ -> )?(?<ref>\S+))/gm;

function reportedLandings(output = ''): Landing[] {
  const landings: Landing[] = [];
  let address: string | undefined;
  for (const { groups: { to, flag, ref } = {} } of output.matchAll(REPORT_LINE)) {
    if (ref === undefined) address = to;
    else if (address) landings.push({ address, ref, forced: flag === '+' });
  }
  return landings;
}
