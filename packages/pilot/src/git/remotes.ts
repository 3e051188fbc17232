import { runGit } from './run-git.ts';

/** Each remote's URL by its name. A URL may hold a password, so none is ever reported. */
export async function readRemotes(dir: string, deadline: number): Promise<Map<string, string>> {
  // git exits 1 when nothing matches.
  const output = await runGit(dir, ['config', '--get-regexp', String.raw`^remote\..*\.url$`], deadline).catch(() => '');
  return new Map([...output.matchAll(/^remote\.(\S+)\.url (.*)$/gm)].map(([, name = '', url = '']) => [name, url]));
}

const GITHUB = /^(?:[a-z+]+:\/\/)?(?:[^/]*@)?(?:ssh\.|www\.)?github\.com(?:-[\w-]+)?(?::\d+)?[:/]+([\w.-]+\/[\w.-]+)$/i;

/** The only parts of a remote's URL that are reported. */
export function nameRepository(url: string): { name?: string; githubRepo?: string } {
  const bare = url
    .replace(/[?#].*/, '')
    .replace(/\/\.(?=\/|$)/g, '')
    .replace(/(?:\/?\.git)?\/*$/, '');
  const name = /[/:\\]([^/:\\@]{1,256})$/.exec(bare)?.[1];
  const githubRepo = GITHUB.exec(bare)?.[1];
  return { ...(name && !name.startsWith('..') && { name }), ...(githubRepo && { githubRepo }) };
}
