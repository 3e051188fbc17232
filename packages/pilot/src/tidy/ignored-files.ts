import { existsSync, lstatSync, readdirSync, readFileSync, realpathSync } from 'node:fs';
import { basename, join, sep } from 'node:path';

/** Tools make these from other files. A folder such as `dist` or `build` may hold anything, so it is not among them. */
const MADE_BY_TOOLS = /^(?:node_modules|__pycache__|\.turbo|\.DS_Store|\.eslintcache|.*\.tsbuildinfo)$/;
/** What a Python environment is made of. People keep keys, scripts and editable clones beside these. */
const OF_AN_ENVIRONMENT = /^(?:bin|scripts|lib|lib64|include|share|etc|pyvenv\.cfg|CACHEDIR\.TAG|\.gitignore|\.lock)$/i;
const LARGEST_COMPARED_BYTES = 64 * 1024 * 1024;

/** The first of a worktree's ignored files that its removal would lose: no tool made it, and `main` has no copy. */
export function firstIrreplaceable(worktree: string, main: string, paths: string[]): string | undefined {
  for (const path of paths) {
    const file = join(worktree, path);
    const stats = lstatSync(file);
    const clone = stats.isDirectory() && basename(file) === 'node_modules' && cloneAmong(file);
    if (clone) return join(path, clone);
    if (stats.isSymbolicLink() || MADE_BY_TOOLS.test(basename(file))) continue;
    if (!stats.isDirectory()) {
      if (stats.isFile() && hasCopy(file, stats.size, join(main, path), worktree)) continue;
      return path;
    }
    const names = readdirSync(file);
    const isEnvironment = names.includes('pyvenv.cfg');
    if (!isEnvironment && names.includes('CACHEDIR.TAG')) continue;
    const inside = names.flatMap((name) => (isEnvironment && OF_AN_ENVIRONMENT.test(name) ? [] : join(path, name)));
    const lost = firstIrreplaceable(worktree, main, inside);
    if (lost) return lost;
  }
  return undefined;
}

/** A package that someone has replaced with a repository, to work on it. A linked one lives elsewhere. */
function cloneAmong(packages: string): string | undefined {
  for (const entry of readdirSync(packages, { withFileTypes: true })) {
    if (!entry.isDirectory()) continue;
    const folder = join(packages, entry.name);
    if (existsSync(join(folder, '.git'))) return entry.name;
    const scoped = entry.name.startsWith('@') && cloneAmong(folder);
    if (scoped) return join(entry.name, scoped);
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
