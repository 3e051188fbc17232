import { readFileSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { findCheckout } from '../git/checkout.ts';
import type { GitFolders } from '../git/refs.ts';
import { simpleCommands } from '../shell/simple-commands.ts';

/** The checkouts in which a line runs something, the one where it begins first. */
export function checkoutsOfCommand({ command, cwd }: { command: string; cwd: string }): string[] {
  const folders = new Set([cwd, ...simpleCommands(command).map(({ folder }) => resolve(cwd, folder ?? '.'))]);
  return [...new Set([...folders].slice(0, 16).map(findCheckout))];
}

export function gitFoldersOf(checkout: string): GitFolders | undefined {
  const dotGit = join(checkout, '.git');
  try {
    if (statSync(dotGit).isDirectory()) return { own: dotGit, common: dotGit };
    const own = resolve(checkout, readFileSync(dotGit, 'utf8').replace('gitdir:', '').trim());
    return { own, common: own.replace(/\/worktrees\/[^/]+$/, '') };
  } catch {
    return undefined;
  }
}
