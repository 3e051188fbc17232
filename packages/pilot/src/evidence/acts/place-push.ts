import { join } from 'node:path';
import { reflogSince } from '../git/reflog.ts';
import type { GitFolders, Refs } from '../git/refs.ts';
import type { Push } from './classify.ts';
import {
  MOST_REFSPECS,
  NO_CONTEXT,
  type PushContext,
  type PushTarget,
  pushesToUpstream,
  pushTargets,
} from './push-targets.ts';

/** Where a typed push goes. `refs` is absent where git could not be asked, and `startedAt` before the line has run. */
export function placePush(
  push: Push,
  refs: Refs | undefined,
  git: GitFolders | undefined,
  startedAt: number | undefined,
): { targets: PushTarget[]; context: PushContext; switched: boolean } {
  const known = refs ?? NO_CONTEXT;
  const beganOn = branchBeforeStraySwitch(push, git, startedAt);
  const branch = push.branch ?? beganOn ?? branchLeft(push, git, startedAt) ?? known.branch;
  const context = { ...known, branch, config: new Map([...known.config, ...push.settings]) };
  const targets = pushTargets(push.args, context);
  const kept = targets.length > MOST_REFSPECS ? targets.toSorted((a, b) => Number(b.trunk) - Number(a.trunk)) : targets;
  return { targets: kept.slice(0, MOST_REFSPECS), context, switched: beganOn !== undefined };
}

function branchesLeft(git: GitFolders | undefined, since: number | undefined, surely = false): string[] {
  const moves = git ? reflogSince(join(git.own, 'logs', 'HEAD'), since, { surely }) : [];
  return moves.flatMap(({ what }) => /^checkout: moving from (\S+)/.exec(what)?.[1] ?? []);
}

/** After `git push && git checkout main`, the branch that was pushed is no longer the current one. */
const branchLeft = ({ laterSwitches }: Push, git: GitFolders | undefined, startedAt?: number): string | undefined =>
  laterSwitches === 0 ? undefined : branchesLeft(git, startedAt).slice(-laterSwitches)[0];

/** A script, or someone else in the checkout, may switch branches while the line runs, before its push or after. */
function branchBeforeStraySwitch(push: Push, git: GitFolders | undefined, startedAt?: number): string | undefined {
  const left = push.branch === undefined ? branchesLeft(git, startedAt, true) : [];
  return left.length > push.laterSwitches ? left[0] : undefined;
}

/** Why there is no telling, before a line runs, whether its push goes to the trunk. */
export function whyUntold(
  push: Push,
  refs: Refs | undefined,
  targets: PushTarget[],
  context: PushContext,
): string | undefined {
  if (!refs) return 'git did not say in time where it would go, or its folder is not known yet';
  const { operands } = push.args;
  if (operands.length > MOST_REFSPECS) return 'it names too many refs';
  const isVague = ({ remote, destination = '*' }: PushTarget): boolean =>
    /[$`]/.test(remote + destination) || (/[*{]/.test(destination) && !destination.startsWith('refs/tags/'));
  if (targets.some(isVague)) return 'it does not name its remote and branch plainly';
  if (operands.length > 1 && operands.slice(1).every((refspec) => /:(?!HEAD$)./.test(refspec))) return undefined;
  if (push.branch === null && targets.some(({ inferred }) => inferred)) return 'the same line switches branches first';
  const isNew = ({ source }: PushTarget): boolean =>
    source !== '' && !refs.refs.has(`refs/heads/${source}`) && !refs.refs.has(source);
  const followsUpstream = pushesToUpstream(context) && !operands.includes('HEAD');
  if (push.reconfigured || (followsUpstream && (push.retracked || (push.branch && targets.some(isNew))))) {
    return 'the same line changes the settings that steer it';
  }
  return undefined;
}
