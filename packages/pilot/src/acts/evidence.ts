import { join } from 'node:path';
import { reflogSince } from '../git/reflog.ts';
import type { GitFolders } from '../git/refs.ts';
import type { Standing } from '../shell/simple-commands.ts';
import type { Finding } from './finding.ts';
import type { PushContext, PushTarget } from './push-targets.ts';

/** What is known of how a shell line went. */
export interface Ending {
  /** Left out where it is unknown, or where the line runs on in the background. */
  exitCode?: number;
  /** stdout and stderr. */
  output?: string;
  /** `Date.now()` before the line ran; lets git's own logs tell what it did. */
  startedAt?: number;
}

/** True: known done. False: known not done. Null: neither. */
export type Verdict = boolean | null;

/** Higher codes come from `timeout` and from signals, which can strike after the deed. */
const refused = ({ nonZeroRefutes }: Standing, { exitCode = 0 }: Ending): boolean =>
  nonZeroRefutes && exitCode > 0 && exitCode <= 128 && exitCode !== 124;

const MERGE_DEFERRED = /merge queue|will be automatically merged/i;
const MERGE_REFUSED = /is not mergeable|no pull requests found|could not resolve to a PullRequest|gh auth login/i;

/** A merge, a deploy or a publish can fail after it has taken effect, so its failure alone never counts as "not done". */
export function judgeAct(finding: Finding, standing: Standing, ending: Ending, git?: GitFolders): Verdict {
  const { kind, unprovenByExit } = finding;
  const output = ending.output ?? '';
  if (kind === 'pr.merge' && MERGE_DEFERRED.test(output)) return null;
  if (ending.exitCode === 0 && standing.zeroProves) return unprovenByExit ? null : true;
  if (kind === 'pr.merge') return refused(standing, ending) && MERGE_REFUSED.test(output) ? false : null;
  if (kind !== 'commit' && kind !== 'reset.hard') return null;
  if (refused(standing, ending)) return false;
  const logged = git ? reflogSince(join(git.own, 'logs', 'HEAD'), ending.startedAt) : [];
  return logged.some((entry) => entry.startsWith(kind === 'commit' ? 'commit' : 'reset')) || null;
}

const UPDATED = /^ [ +*-] (?:\w+\.\.\.?\w+|\[(?:new \w+|deleted)\]) +(?:\S+ -> )?(\S+)/gm;
const PUSH_FAILED = /^error: failed to push|^ ! \[|^fatal: |^and the repository exists\./m;

/** The refs that git's own report of a push names as updated. */
export function pushedRefs(output = ''): string[] {
  const report = output.search(/^To \S/m);
  return report < 0 ? [] : [...output.slice(report).matchAll(UPDATED)].map(([, ref = '']) => ref);
}

/** A push counts as done only on git's word: its log of the remote branch, its report, or its own exit code. */
export function judgePush(
  targets: PushTarget[],
  standing: Standing,
  ending: Ending,
  context: PushContext,
  git?: GitFolders,
): Verdict {
  const reported = pushedRefs(ending.output);
  const landed = ({ remote, destination = '' }: PushTarget): boolean =>
    reported.some((ref) => ref === destination.replace(/^refs\/tags\//, '')) ||
    (git !== undefined &&
      reflogSince(join(git.common, 'logs/refs/remotes', remote, destination), ending.startedAt).includes(
        'update by push',
      ));
  if (targets.some(landed) || (ending.exitCode === 0 && standing.zeroProves)) return true;
  if (standing.background) return null;
  if (targets.length === 1 && refused(standing, ending) && targets[0]?.destination?.includes('*') !== true)
    return false;
  const stillBehind = ({ remote, source, destination }: PushTarget): boolean => {
    const local = context.refs.get(`refs/heads/${source}`);
    return local !== undefined && local !== context.refs.get(`refs/remotes/${remote}/${destination}`);
  };
  return PUSH_FAILED.test(ending.output ?? '') && targets.every(stillBehind) && tracksAll(targets, context)
    ? false
    : null;
}

/** Only then would a push that landed have moved the remote-tracking branch. */
const tracksAll = (targets: PushTarget[], { config }: PushContext): boolean =>
  targets.every(({ remote }) => config.get(`remote.${remote}.fetch`)?.includes('refs/heads/*'));
