import { existsSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';

// Nothing here starts a process or throws.

/** The real path of the git top level above `dir`, else of `dir` itself. */
export function findCheckout(dir: string): string {
  const start = realPath(dir);
  for (let folder = start; folder !== dirname(folder); folder = dirname(folder)) {
    if (existsSync(join(folder, '.git'))) return folder;
  }
  return start;
}

/** Follows links as far as the path exists. */
export function realPath(path: string): string {
  const whole = resolve(path);
  const missing: string[] = [];
  for (let known = whole; known !== dirname(known) && missing.length < MOST_MISSING; known = dirname(known)) {
    try {
      return join(realpathSync.native(known), ...missing);
    } catch {
      missing.unshift(basename(known));
    }
  }
  return whole;
}

const MOST_MISSING = 20;

/** `own` holds the checkout's HEAD, and `common` what all the worktrees of its repository share. */
export function gitFoldersOf(checkout: string): { own: string; common: string } | undefined {
  try {
    const entry = join(checkout, '.git');
    if (statSync(entry).isDirectory()) return { own: entry, common: entry };
    const own = resolve(
      checkout,
      readFileSync(entry, 'utf8')
        .replace(/^gitdir: /, '')
        .trim(),
    );
    const pointer = join(own, 'commondir');
    return { own, common: existsSync(pointer) ? resolve(own, readFileSync(pointer, 'utf8').trim()) : own };
  } catch {
    return undefined;
  }
}

/** The same for every worktree of a repository: its main checkout, or its bare folder. */
export function mainCheckoutOf(checkout: string): string {
  const folders = gitFoldersOf(checkout);
  if (!folders || folders.own === folders.common) return checkout;
  const common = realPath(folders.common);
  return basename(common).startsWith('.') ? dirname(common) : common;
}
