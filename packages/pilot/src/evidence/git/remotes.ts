import { statSync } from 'node:fs';
import { join } from 'node:path';
import type { HashCache } from './hash-cache.ts';
import { runGit } from './run-git.ts';

/** A remote may also come from a file that the checkout's settings include. */
const TRUSTED_MS = 60_000;

/** Holds no URL, since one may have a password in it. */
export interface Remotes {
  names: string[];
  repo: { name?: string; githubRepo?: string };
}

/** Starting git is a twentieth of a hook's time, so it is asked again only when the answer may have changed. */
export async function readRemotes(checkout: string, cache: HashCache, deadline: number): Promise<Remotes> {
  const ask = async (): Promise<string> => JSON.stringify(await askGit(checkout, deadline));
  const stamp = settingsStamp(checkout);
  return JSON.parse(await (stamp ? cache.remember('remotes', stamp, ask) : ask()));
}

/** A worktree's `.git` is a file, and its settings are elsewhere. */
function settingsStamp(checkout: string): string | undefined {
  if (!statSync(join(checkout, '.git'), { throwIfNoEntry: false })?.isDirectory()) return undefined;
  const stats = statSync(join(checkout, '.git', 'config'), { throwIfNoEntry: false });
  return stats && `${stats.ino} ${stats.size} ${stats.ctimeMs} ${Math.floor(Date.now() / TRUSTED_MS)}`;
}

async function askGit(checkout: string, deadline: number): Promise<Remotes> {
  const settings = await runGit(checkout, ['config', '--list'], deadline);
  const urls = new Map([...settings.matchAll(/^remote\.(\S+)\.url=(.*)$/gm)].map(([, name = '', url]) => [name, url]));
  return { names: [...urls.keys()], repo: nameRepository(urls.get('origin') ?? [...urls.values()][0] ?? '') };
}

const GITHUB = /^(?:[a-z+]+:\/\/)?(?:[^/]*@)?(?:ssh\.|www\.)?github\.com(?:-[\w-]+)?(?::\d+)?[:/]+([\w.-]+\/[\w.-]+)$/i;

/** The only parts of a remote's URL that are reported. */
export function nameRepository(url: string): Remotes['repo'] {
  const bare = url
    .replace(/[?#].*/, '')
    .replace(/\/\.(?=\/|$)/g, '')
    .replace(/(?:\/?\.git)?\/*$/, '');
  const name = /[/:\\]([^/:\\@]{1,256})$/.exec(bare)?.[1];
  const githubRepo = GITHUB.exec(bare)?.[1];
  return { ...(name && !name.startsWith('..') && { name }), ...(githubRepo && { githubRepo }) };
}
