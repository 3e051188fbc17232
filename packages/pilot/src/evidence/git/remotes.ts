import { statSync } from 'node:fs';
import { join } from 'node:path';
import { gitFoldersOf } from './checkout.ts';
import type { HashCache } from './hash-cache.ts';
import { runGit } from './run-git.ts';

/** A remote may also come from a file that the checkout's settings include. */
const TRUSTED_MS = 60_000;

/** Holds no URL, since one may have a password in it. */
export interface Remotes {
  names: string[];
  repo: { name?: string; githubRepo?: string; fullName?: string };
  /** The clone keeps no remote-tracking ref for a new branch. */
  singleBranch: boolean;
  /** In such a clone, the branches that follow one of their own name. */
  published: string[];
}

/** Starting git is a twentieth of a hook's time, so it is asked again only when the answer may have changed. */
export async function readRemotes(checkout: string, cache: HashCache, deadline: number): Promise<Remotes> {
  const ask = async (): Promise<string> => JSON.stringify(await askGit(checkout, deadline));
  const stamp = settingsStamp(checkout);
  return JSON.parse(await (stamp ? cache.remember('remotes', stamp, ask) : ask()));
}

function settingsStamp(checkout: string): string | undefined {
  const folders = gitFoldersOf(checkout);
  const stats = folders && statSync(join(folders.common, 'config'), { throwIfNoEntry: false });
  return stats && `${stats.ino} ${stats.size} ${stats.ctimeMs} ${Math.floor(Date.now() / TRUSTED_MS)}`;
}

async function askGit(checkout: string, deadline: number): Promise<Remotes> {
  const settings = await runGit(checkout, ['config', '--list'], deadline);
  const urls = new Map([...settings.matchAll(/^remote\.(\S+)\.url=(.*)$/gm)].map(([, name = '', url]) => [name, url]));
  // A fork's issues are those of the repository that it was forked from.
  const url = urls.get('upstream') ?? urls.get('origin') ?? [...urls.values()][0] ?? '';
  const singleBranch =
    /^remote\.\S+\.fetch=[^*\n]*$/m.test(settings) && !/^remote\.\S+\.fetch=.*heads\/\*/m.test(settings);
  const published = singleBranch ? [...settings.matchAll(/^branch\.(\S+)\.merge=refs\/heads\/\1$/gm)] : [];
  return {
    names: [...urls.keys()],
    repo: nameRepository(url),
    singleBranch,
    published: published.map(([, name = '']) => name),
  };
}

const GITHUB = /^(?:[a-z+]+:\/\/)?(?:[^/]*@)?(?:ssh\.|www\.)?github\.com(?:-[\w-]+)?(?::\d+)?[:/]+([\w.-]+\/[\w.-]+)$/i;
const OTHER_FORGE = /^(?:(?:https?|ssh|git):\/\/[^/]+\/|[^/:]+@[^/:]+:)([\w.-]{1,100}(?:\/[\w.-]{1,100}){1,4})$/i;

/** The only parts of a remote's URL that are reported. */
export function nameRepository(url: string): Remotes['repo'] {
  const bare = url
    .replace(/[?#].*/, '')
    .replace(/\/\.(?=\/|$)/g, '')
    .replace(/(?:\/?\.git)?\/*$/, '');
  const name = /[/:\\]([^/:\\@]{1,256})$/.exec(bare)?.[1];
  const githubRepo = GITHUB.exec(bare)?.[1];
  const fullName = githubRepo ? undefined : OTHER_FORGE.exec(bare)?.[1]?.slice(-256);
  return {
    ...(name && !name.startsWith('..') && { name }),
    ...(githubRepo && { githubRepo }),
    ...(fullName && { fullName }),
  };
}
