import type { Standing } from '../shell/simple-commands.ts';
import type { Finding } from './finding.ts';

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

export const proven = ({ zeroProves }: Standing, { exitCode }: Ending): boolean => zeroProves && exitCode === 0;

/** Higher codes come from `timeout` and from signals, which can strike after the deed. */
export const refused = ({ nonZeroRefutes }: Standing, { exitCode = 0 }: Ending): boolean =>
  nonZeroRefutes && exitCode > 0 && exitCode <= 128 && exitCode !== 124;

const MERGE_DEFERRED = /merge queue|will be automatically merged/i;
/** gh says these only to a terminal. */
const MERGED = /^\S{0,12} ?(?:Merged|(?:Squashed|Rebased) and merged)(?: pull request|!)/m;
const MERGED_BEFORE = /was already merged|has already been merged/;
const OPENED_BEFORE = /a pull request for .* already exists/;
const MERGE_REFUSED = /is not mergeable|no pull requests found|could not resolve to a PullRequest|gh auth login/i;

/**
 * A merge, a deploy or a publish can fail after it has taken effect, so its failure alone never counts as "not done".
 * `alone`: the line has no other act of this kind, so what the output says is about this one.
 */
export function judgeAct(finding: Finding, standing: Standing, ending: Ending, alone: boolean): Verdict {
  const { kind, unprovenByExit } = finding;
  const output = ending.output ?? '';
  if (kind === 'pr.merge' && MERGE_DEFERRED.test(output)) return null;
  if (kind === 'pr.merge' && alone && MERGED.test(output) !== MERGED_BEFORE.test(output)) return MERGED.test(output);
  if (kind === 'pr.open' && alone && OPENED_BEFORE.test(output)) return false;
  if (proven(standing, ending)) return unprovenByExit ? null : true;
  if (kind === 'pr.merge') return refused(standing, ending) && MERGE_REFUSED.test(output) ? false : null;
  return (kind === 'commit' || kind === 'reset.hard') && refused(standing, ending) ? false : null;
}
