import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { runGit } from './run-git.ts';

const LIST_MS = 30_000;

/** All that git lists, even those that are gone. The first is the main checkout, or a bare repository. */
export async function registeredWorktrees(checkout: string, deadline: number): Promise<string[]> {
  const listing = await runGit(checkout, ['worktree', 'list', '--porcelain'], deadline);
  return [...listing.matchAll(/^worktree (.*)$/gm)].map(([, folder = '']) => folder);
}

/** Those of a checkout's repository that are still there. A bare repository has no main one. */
export async function listWorktrees(checkout: string): Promise<{ main?: string; linked: string[] }> {
  const isThere = (folder: string): boolean => existsSync(join(folder, '.git'));
  if (!isThere(checkout)) return { linked: [] };
  const [first = '', ...linked] = await registeredWorktrees(checkout, Date.now() + LIST_MS);
  return { main: isThere(first) ? first : undefined, linked: linked.filter(isThere) };
}
