import { existsSync, lstatSync, readdirSync, readFileSync, realpathSync } from 'node:fs';
import { basename, join, sep } from 'node:path';

/** Tools make these from other files. A folder such as `dist` or `build` may hold anything, so it is not among them. */
const MADE_BY_TOOLS = /^(?:node_modules|__pycache__|\.turbo|\.DS_Store|\.eslintcache|.*\.tsbuildinfo)$/;
/** A cache or a Python environment says what it is with one of these. */
const CACHE_MARKS = ['CACHEDIR.TAG', 'pyvenv.cfg'];
const LARGEST_COMPARED_BYTES = 64 * 1024 * 1024;

/** The first of a worktree's ignored files that its removal would lose: no tool made it, and `main` has no copy. */
export function firstIrreplaceable(worktree: string, main: string, paths: string[]): string | undefined {
  for (const path of paths) {
    const file = join(worktree, path);
    const stats = lstatSync(file);
    if (stats.isSymbolicLink() || MADE_BY_TOOLS.test(basename(file))) continue;
    if (!stats.isDirectory()) {
      if (stats.isFile() && hasCopy(file, stats.size, join(main, path), worktree)) continue;
      return path;
    }
    if (CACHE_MARKS.some((mark) => existsSync(join(file, mark)))) continue;
    const inside = readdirSync(file).map((name) => join(path, name));
    const lost = firstIrreplaceable(worktree, main, inside);
    if (lost) return lost;
  }
  return undefined;
}

function hasCopy(file: string, size: number, copy: string, worktree: string): boolean {
  if (size > LARGEST_COMPARED_BYTES || !existsSync(copy)) return false;
  const real = realpathSync(copy);
  // A link back into the worktree is no copy.
  if (real.startsWith(worktree + sep)) return false;
  const stats = lstatSync(real);
  return stats.isFile() && stats.size === size && readFileSync(real).equals(readFileSync(file));
}
