import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { type Refs, readRefs } from '../git/refs.ts';
import type { Folder } from '../shell/folders.ts';
import { findSteps, type LineSteps } from './classify.ts';
import { looksLikePath } from './git-acts.ts';

const MOST_FOLDERS = 4;

/** No alias can take these names, so git need not be asked about them. */
const OWN_VERBS = new Set(
  (
    'add am apply bisect blame branch cat-file check-ignore checkout cherry-pick clean clone commit config describe diff ' +
    'fetch for-each-ref grep help init log ls-files ls-remote ls-tree merge merge-base mv pull push rebase reflog remote ' +
    'reset restore rev-list rev-parse revert rm shortlog show stash status submodule switch symbolic-ref tag worktree'
  ).split(' '),
);

/** Asks git about each folder once. Undefined where it does not answer in time. */
export type RefsReader = (dir: string) => Promise<Refs | undefined>;

export function refsReader(deadline: number): RefsReader {
  const asked = new Map<string, Promise<Refs | undefined>>();
  return async (dir) => {
    if (!asked.has(dir) && Date.now() < deadline)
      asked.set(
        dir,
        readRefs(dir, deadline).catch(() => undefined),
      );
    return asked.get(dir);
  };
}

/**
 * `git checkout src` discards changes and `git checkout chore/next.js` does not, and `git ship` may be anything. Only the
 * repository can tell, and it is asked only about such words.
 */
export async function findStepsWithGit(line: string, cwd: string, refsOf: RefsReader): Promise<LineSteps> {
  const mayBePath = (word: string, folder: Folder): boolean =>
    looksLikePath(word) || (folder !== null && existsSync(resolve(cwd, folder, word)));
  const doubted = new Set<string>();
  const guessed = findSteps(line, {
    isPath(word, folder) {
      if (folder !== null && word !== '.' && mayBePath(word, folder)) doubted.add(folder);
      return looksLikePath(word);
    },
    aliasOf(verb, folder) {
      if (verb && !OWN_VERBS.has(verb)) doubted.add(folder ?? '.');
      return undefined;
    },
  });
  if (doubted.size === 0) return guessed;
  const known = new Map<Folder, Refs | undefined>();
  for (const folder of [...doubted].slice(0, MOST_FOLDERS)) known.set(folder, await refsOf(resolve(cwd, folder)));
  return findSteps(line, {
    isPath(word, folder) {
      const refs = known.get(folder)?.refs;
      if (!refs) return looksLikePath(word);
      return mayBePath(word, folder) && !refs.has(`refs/heads/${word}`) && !refs.has(`refs/remotes/${word}`);
    },
    aliasOf: (verb, folder) =>
      OWN_VERBS.has(verb) ? undefined : known.get(folder ?? '.')?.config.get(`alias.${verb}`),
  });
}
