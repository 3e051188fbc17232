import { readArguments } from './arguments.ts';

/** An inert program may still write files. Those that only read are listed in `calls/reach.ts`. */
const INERT_PROGRAMS = new Set(
  (
    ': [ true false test exit export set unset read wait sleep date pwd echo printf cat tac less more head tail wc ' +
    'grep egrep rg ag sed awk jq yq sort uniq cut tr tee diff cmp ls tree stat file du df basename dirname realpath ' +
    'mkdir rmdir touch cp mv rm ln chmod which type man tldr help alias'
  ).split(' '),
);

/** They run none of the hooks from which people push. */
const INERT_GIT_VERBS = new Set(
  (
    'status log diff show blame grep reflog ls-files ls-remote rev-parse rev-list describe help config remote fetch ' +
    'add rm mv restore reset clean stash branch tag switch checkout worktree'
  ).split(' '),
);

export const GIT_VALUED = 'C c git-dir work-tree namespace config-env';

/** Whether a program is known to start no other, so that it neither pushes nor wraps a command that does. */
export function isInert([program = '', ...args]: string[]): boolean {
  if (program === 'git') return INERT_GIT_VERBS.has(readArguments(args, GIT_VALUED).rest[0] ?? 'help');
  if (program === 'find') return !args.some((word) => /^-(?:exec|ok)/.test(word));
  return INERT_PROGRAMS.has(program);
}
