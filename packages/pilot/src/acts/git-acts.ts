import { type Arguments, readArguments } from '../shell/arguments.ts';
import { changeFolder, type Folder } from '../shell/folders.ts';
import type { SimpleCommand } from '../shell/simple-commands.ts';
import { type Finding, phrase } from './finding.ts';

export interface GitCall {
  verb: string;
  args: Arguments;
  folder: Folder;
}

const VALUED = new Map([
  ['push', 'o push-option repo receive-pack exec'],
  ['commit', 'm message F file C c author date fixup squash t template trailer'],
  ['checkout', 'b B orphan'],
  ['switch', 'c C create force-create orphan'],
  ['restore', 's source'],
  ['clean', 'e exclude'],
  ['stash', 'm message'],
]);

/** A git call past its global options; nothing where it only prints help. */
export function readGitCall({ argv, folder }: SimpleCommand): GitCall | undefined {
  if (argv[0] !== 'git') return undefined;
  const { leading, rest } = readArguments(argv.slice(1), 'C c git-dir work-tree namespace config-env');
  const [verb = '', ...words] = rest;
  const args = readArguments(words, VALUED.get(verb));
  if (args.has('help', 'h') || leading.some(({ name }) => ['help', 'version', 'h'].includes(name))) return undefined;
  for (const { name, value } of leading) {
    if (name === 'C' || name === 'git-dir') folder = changeFolder(folder, value ?? '.');
  }
  return { verb, args, folder };
}

/** Branch names seldom look like this, and only git knows for sure. */
const LOOKS_LIKE_PATH = /^\.\.?(?:\/|$)|^:\/|\/$|\*|(?:^|[^\d.])\.[a-z]{1,10}$/i;

function checkedOutPaths(args: Arguments): string[] {
  if (args.afterDashes.length > 0) return args.afterDashes;
  if (args.has('b', 'B', 'orphan')) return [];
  return args.operands.length > 1 ? args.operands.slice(1) : args.operands.filter((word) => LOOKS_LIKE_PATH.test(word));
}

/** The branch that a call moves HEAD to. */
export function switchTarget({ verb, args }: GitCall): string | undefined {
  if (verb !== 'switch' && (verb !== 'checkout' || checkedOutPaths(args).length > 0)) return undefined;
  return args.value('b', 'B', 'c', 'C', 'create', 'force-create', 'orphan') ?? args.operands[0];
}

/** Every git act but a push. */
export function findGitAct({ verb, args }: GitCall): Finding | undefined {
  const discard = (...what: string[]): Finding => ({ kind: 'discard', summary: phrase('Discard', ...what) });
  const [first] = args.operands;
  if (verb === 'commit' && !args.has('dry-run')) {
    const subject = args
      .value('m', 'message')
      ?.replace(/^\$\(cat <<.*\n\s*/, '')
      .split('\n')[0];
    return { kind: 'commit', summary: phrase(args.has('amend') ? 'Amend' : 'Commit', subject && `"${subject}"`) };
  }
  if (verb === 'reset' && args.has('hard')) return { kind: 'reset.hard', summary: `Hard reset to ${first ?? 'HEAD'}` };
  if (verb === 'clean' && args.has('f', 'force') && !args.has('n', 'dry-run')) {
    return { kind: 'clean', summary: phrase('Delete untracked files', first && 'in', ...args.operands) };
  }
  if (verb === 'branch' && args.has('d', 'D', 'delete')) {
    return { kind: 'branch.delete', summary: phrase('Delete local branch', ...args.operands) };
  }
  if (verb === 'checkout' && !args.has('ours', 'theirs') && checkedOutPaths(args).length > 0) {
    return discard('changes to', ...checkedOutPaths(args));
  }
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
