import { homedir } from 'node:os';
import { isAbsolute, join } from 'node:path';

/** Relative to where the command line began, or absolute. `null` where only running it would tell. */
export type Folder = string | null;

const TOP_LEVEL = /^\$\(git rev-parse --show-toplevel\)$|^\$\{?PWD\}?$|^\$\(pwd\)$/;

export function changeFolder(from: Folder, target: string): Folder {
  if (TOP_LEVEL.test(target)) return from;
  const path = target.replace(/^(?:~|\$HOME|\$\{HOME\})(?=\/|$)/, () => homedir());
  if (path === '-' || /[$`*]/.test(path)) return null;
  if (isAbsolute(path)) return path;
  return from === null ? null : join(from, path);
}
