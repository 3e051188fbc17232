import { readArguments } from '../shell/arguments.ts';
import type { Finding } from './finding.ts';
import { isTrunk } from './push-targets.ts';

const NO_BOOKMARK = 'it does not name its bookmark';

/** Pushes by Jujutsu and Graphite, which choose the refs themselves. */
export function findStackAct([program, ...words]: string[]): Finding | undefined {
  const args = readArguments(words, 'R repository remote b bookmark branch c change r revisions named cwd');
  const line = `${args.operands.join(' ')} `;
  if (args.has('help', 'h', 'dry-run')) return undefined;
  if (program === 'gt') {
    if (/^(?:downstack )?merge /.test(line)) {
      return { kind: 'pr.merge', summary: "Merge a stack's pull requests", unprovenByExit: true };
    }
    const submits = /^(?:(?:(?:up|down)?stack|branch) )?(?:submit|s|ss) /.test(line);
    return submits ? { kind: 'push', summary: 'Push a stack and submit its pull requests', byGit: true } : undefined;
  }
  if (!line.startsWith('git push ')) return undefined;
  const names = args.values('b', 'bookmark', 'branch', 'named').map((name) => name.replace(/=.*/, ''));
  // `--change` makes a bookmark of its own.
  const isPlain = names.every((name) => !/[$`*:]/.test(name)) && (names.length > 0 || args.has('c', 'change'));
  return {
    kind: names.some((name) => isTrunk(name)) ? 'push.trunk' : 'push',
    summary: `Push ${names.join(', ') || 'bookmarks'} with jj`,
    ref: names.length === 1 && isPlain ? names[0] : undefined,
    untold: isPlain && !args.has('all', 'tracked', 'deleted', 'r', 'revisions') ? undefined : NO_BOOKMARK,
    byGit: true,
    // It exits 0 with nothing to push.
    unprovenByExit: true,
  };
}
