import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { runGit } from './run-git.ts';

const LIST_MS = 30_000;

/** Those of a checkout's repository that are still there. A bare repository has no main one. */
export async function listWorktrees(checkout: string): Promise<{ main?: string; linked: string[] }> {
  const isThere = (folder: string): boolean => existsSync(join(folder, '.git'));
  if (!isThere(checkout)) return { linked: [] };
  const listing = await runGit(checkout, ['worktree', 'list', '--porcelain'], Date.now() + LIST_MS);
  const [first = '', ...linked] = [...listing.matchAll(/^worktree (.*)$/gm)].map(([, folder = '']) => folder);
  return { main: isThere(first) ? first : undefined, linked: linked.filter(isThere) };
}
