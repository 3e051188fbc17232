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

/** Branches, remote-tracking branches and the settings that steer a push. Never touches the network. */
export async function readRefs(dir: string, deadline: number): Promise<Refs> {
  const format = '--format=%(refname)\t%(objectname)\t%(symref)\t%(HEAD)';
  const [listing, settings] = await Promise.all([
    runGit(dir, ['for-each-ref', format, 'refs/heads', 'refs/remotes'], deadline),
    runGit(dir, ['config', '--get-regexp', String.raw`^(remote|branch|push)\.`], deadline).catch(() => ''),
  ]);
  const config = new Map([...settings.matchAll(/^(\S+) (.*)$/gm)].map(([, key = '', value = '']) => [key, value]));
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
