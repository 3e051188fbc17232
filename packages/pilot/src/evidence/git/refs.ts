import { resolve } from 'node:path';
import { runGit } from './run-git.ts';

export interface GitFolders {
  /** Holds this worktree's HEAD. */
  own: string;
  /** Holds the refs that all worktrees share. */
  common: string;
}

export interface Refs {
  branch?: string;
  config: Map<string, string>;
  refs: Map<string, string>;
  trunks: Map<string, string>;
}

export async function readGitFolders(dir: string, deadline: number): Promise<GitFolders> {
  const output = await runGit(dir, ['rev-parse', '--git-dir', '--git-common-dir'], deadline);
  const [own = '', common = ''] = output.split('\n');
  return { own: resolve(dir, own), common: resolve(dir, common) };
}

/** The settings that steer a push, and aliases. A key that is set several times has its values on lines of their own. */
async function readSettings(dir: string, deadline: number): Promise<Map<string, string>> {
  const settings = new Map<string, string>();
  const listing = await runGit(dir, ['config', '--list', '--null'], deadline);
  for (const [, key = '', value = ''] of listing.matchAll(
    /(?<=^|\0)((?:remote|branch|push|alias)\.[^\n\0]+)\n([^\0]*)/g,
  )) {
    const earlier = /\.(?:push|fetch)$/.test(key) && key.startsWith('remote.') ? settings.get(key) : undefined;
    settings.set(key, earlier ? `${earlier}\n${value}` : value);
  }
  return settings;
}

/** Branches, remote-tracking branches and the settings that steer a push. Never touches the network. */
export async function readRefs(dir: string, deadline: number): Promise<Refs> {
  const format = '--format=%(refname)\t%(objectname)\t%(symref)\t%(HEAD)';
  const [listing, config] = await Promise.all([
    runGit(dir, ['for-each-ref', format, 'refs/heads', 'refs/remotes'], deadline),
    readSettings(dir, deadline),
  ]);
  const found: Refs = { config, refs: new Map(), trunks: new Map() };
  for (const line of listing.trimEnd().split('\n')) {
    const [ref = '', commit = '', target, current] = line.split('\t');
    const remote = /^refs\/remotes\/(.+)\/HEAD$/.exec(ref)?.[1];
    if (remote && target) found.trunks.set(remote, target.slice(`refs/remotes/${remote}/`.length));
    if (current === '*') found.branch = ref.slice('refs/heads/'.length);
    found.refs.set(ref, commit);
  }
  return found;
}

export const remoteNamesIn = (config: Refs['config']): string[] =>
  [...config.keys()].flatMap((key) => /^remote\.(.+)\.url$/.exec(key)?.[1] ?? []);
