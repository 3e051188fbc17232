import { type Arguments, readArguments } from '../shell/arguments.ts';
import { changeFolder, type Folder } from '../shell/folders.ts';
import { GIT_VALUED } from '../shell/inert.ts';
import type { SimpleCommand } from '../shell/simple-commands.ts';
import { type Finding, phrase } from './finding.ts';

export interface GitCall {
  verb: string;
  args: Arguments;
  folder: Folder;
  /** The files that a `git checkout` overwrites. */
  paths: string[];
  /** What `-c` sets for this call. */
  settings: [key: string, value: string][];
  /** The words after the verb. */
  words: string[];
}

/** Whether the lone operand of a `git checkout` in `folder` is a path, and no branch. */
export type PathTest = (word: string, folder: Folder) => boolean;

const VALUED = new Map([
  ['push', 'o push-option repo receive-pack exec P prefix'],
  ['commit', 'm message F file C c author date fixup squash t template trailer'],
  ['checkout', 'b B orphan'],
  ['switch', 'c C create force-create orphan'],
  ['restore', 's source'],
  ['clean', 'e exclude'],
  ['stash', 'm message'],
]);

/** A git call past its global options; nothing where it only prints help. */
export function readGitCall({ argv, folder }: SimpleCommand, isPath: PathTest): GitCall | undefined {
  if (argv[0] !== 'git') return undefined;
  const { leading, rest } = readArguments(argv.slice(1), GIT_VALUED);
  const [verb = '', ...words] = rest[0] === 'subtree' && rest[1] === 'push' ? rest.slice(1) : rest;
  const args = readArguments(words, VALUED.get(verb));
  if (args.has('help', 'h') || leading.some(({ name }) => ['help', 'version', 'h'].includes(name))) return undefined;
  for (const { name, value } of leading) {
    if (name === 'C' || name === 'git-dir') folder = changeFolder(folder, value ?? '.');
  }
  const paths = verb === 'checkout' ? checkedOutPaths(args, (word) => isPath(word, folder)) : [];
  const settings = leading.flatMap(({ name, value = '' }): GitCall['settings'] => {
    const [, key, setting = ''] = (name === 'c' && /^([^=]+)=(.*)$/s.exec(value)) || [];
    // Only the middle part of a key keeps its case.
    return key ? [[key.replace(/^[^.]+|[^.]+$/g, (part) => part.toLowerCase()), setting]] : [];
  });
  return { verb, args, folder, paths, settings, words };
}

/** Branch names seldom look like this, and only git knows for sure. */
export const looksLikePath = (word: string): boolean =>
  /^\.\.?(?:\/|$)|^:\/|\/$|\*|(?:^|[^\d.])\.[a-z]{1,10}$/i.test(word);

function checkedOutPaths(args: Arguments, isPath: (word: string) => boolean): string[] {
  if (args.afterDashes.length > 0) return args.afterDashes;
  if (args.has('b', 'B', 'orphan')) return [];
  return args.operands.length > 1 ? args.operands.slice(1) : args.operands.filter(isPath);
}

/** The branch that a call moves HEAD to. */
export function switchTarget({ verb, args, paths }: GitCall): string | undefined {
  if (verb !== 'switch' && (verb !== 'checkout' || paths.length > 0)) return undefined;
  const named = args.has('t', 'track') ? args.operands[0]?.replace(/^[^/]+\//, '') : args.operands[0];
  return args.value('b', 'B', 'c', 'C', 'create', 'force-create', 'orphan') ?? named;
}

/** Every git act but a push. */
export function findGitAct({ verb, args, paths }: GitCall): Finding | undefined {
  const discard = (...what: string[]): Finding => ({ kind: 'discard', summary: phrase('Discard', ...what) });
  const [first] = args.operands;
  if (verb === 'commit' && !args.has('dry-run')) {
    const subject = args
      .value('m', 'message')
      ?.replace(/^\$\(cat <<.*\n\s*/, '')
      .split('\n')[0];
    const summary = phrase(args.has('amend') ? 'Amend' : 'Commit', subject && `"${subject}"`);
    return { kind: 'commit', summary, loggedAs: 'commit' };
  }
  if (verb === 'reset' && args.has('hard')) {
    const target = first ?? 'HEAD';
    return { kind: 'reset.hard', summary: `Hard reset to ${target}`, loggedAs: `reset: moving to ${target}` };
  }
  if (verb === 'clean' && args.has('f', 'force') && !args.has('n', 'dry-run')) {
    return { kind: 'clean', summary: phrase('Delete untracked files', first && 'in', ...args.operands) };
  }
  if (verb === 'branch' && args.has('d', 'D', 'delete')) {
    return { kind: 'branch.delete', summary: phrase('Delete local branch', ...args.operands) };
  }
  if (verb === 'checkout' && !args.has('ours', 'theirs') && paths.length > 0) return discard('changes to', ...paths);
  if ((verb === 'checkout' || verb === 'switch') && args.has('f', 'force', 'discard-changes')) {
    return discard('uncommitted changes');
  }
  if (verb === 'restore' && (!args.has('S', 'staged', 'ours', 'theirs') || args.has('W', 'worktree'))) {
    return discard('changes to', ...args.operands);
  }
  if (verb === 'stash' && (first === 'drop' || first === 'clear')) {
    return discard(first === 'clear' ? 'every stash' : 'a stash');
  }
  if (verb === 'worktree' && first === 'remove' && args.has('f', 'force')) {
    return discard('worktree', ...args.operands.slice(1));
  }
  if (verb === 'filter-branch' || (verb === 'filter-repo' && !args.has('analyze', 'dry-run'))) {
    return { kind: 'other', summary: 'Rewrite local history' };
  }
  return undefined;
}
