import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { type Refs, readRefs } from '../git/refs.ts';
import type { Folder } from '../shell/folders.ts';
import { type ActStep, findSteps } from './classify.ts';
import { looksLikePath } from './git-acts.ts';

const MOST_FOLDERS = 4;

/** `git checkout src` discards changes and `git checkout chore/next.js` does not: only the repository can tell. */
export async function findStepsWithGit(line: string, cwd: string, deadline: number): Promise<ActStep[]> {
  const mayBePath = (word: string, folder: Folder): boolean =>
    looksLikePath(word) || (folder !== null && existsSync(resolve(cwd, folder, word)));
  const doubted = new Set<string>();
  const guessed = findSteps(line, (word, folder) => {
    if (folder !== null && word !== '.' && mayBePath(word, folder)) doubted.add(folder);
    return looksLikePath(word);
  });
  if (doubted.size === 0) return guessed;
  const known = new Map<Folder, Refs | undefined>();
  for (const folder of [...doubted].slice(0, MOST_FOLDERS)) {
    known.set(folder, await readRefs(resolve(cwd, folder), deadline).catch(() => undefined));
  }
  return findSteps(line, (word, folder) => {
    const refs = known.get(folder)?.refs;
    if (!refs) return looksLikePath(word);
    return mayBePath(word, folder) && !refs.has(`refs/heads/${word}`) && !refs.has(`refs/remotes/${word}`);
  });
}
