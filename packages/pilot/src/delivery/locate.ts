import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import envPaths from 'env-paths';

/** What `muster serve` writes to `local.json`. */
export interface LocalFile {
  url: string;
  opsToken: string;
  leadId: string;
  leadToken: string;
  runnerToken: string;
}

export interface Server {
  url: string;
  token: string;
}

export type Role = 'ops' | 'lead' | 'runner';

export function dataDir(env: NodeJS.ProcessEnv = process.env): string {
  return env.MUSTER_DATA_DIR ? resolve(env.MUSTER_DATA_DIR) : envPaths('muster', { suffix: '' }).data;
}

export const localFilePath = (dir: string): string => join(dir, 'local.json');

export function readLocalFile(dir: string): LocalFile | undefined {
  const file = localFilePath(dir);
  try {
    return JSON.parse(new TextDecoder().decode(readFileSync(file)));
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ENOENT') return undefined;
    throw new Error(`${file} cannot be read: ${(error as Error).message}`);
  }
}

/** A server on another machine. */
export interface Remote {
  url: string;
  runnerToken?: string;
  leadToken?: string;
}

export const remotesFolder = (dir: string): string => join(dir, 'remotes');

/** Those that `muster connect --url` has kept. */
export function readRemotes(dir: string): Remote[] {
  const folder = remotesFolder(dir);
  return (existsSync(folder) ? readdirSync(folder, { withFileTypes: true }) : []).flatMap(
    (entry) => (entry.isDirectory() && readLocalFile(join(folder, entry.name))) || [],
  );
}

function amongRemotes(role: 'ops' | 'lead', remotes: Remote[], given: string | undefined): Server {
  const [url = '', ...others] = new Set(remotes.map((remote) => remote.url));
  if (others.length > 0)
    throw new Error(`This machine is connected to ${[url, ...others].join(' and ')}. Set MUSTER_URL to one of them.`);
  const leadTokens = [...new Set(remotes.flatMap(({ leadToken }) => leadToken ?? []))];
  const token = given || (role === 'lead' && leadTokens.length === 1 && leadTokens[0]);
  if (token) return { url, token };
  const needs = `This machine is connected to ${url}, and this command needs`;
  if (role === 'ops')
    throw new Error(`${needs} its ops token. Set MUSTER_TOKEN to the opsToken in that server's local.json.`);
  throw new Error(
    leadTokens.length > 1
      ? `${needs} one Lead's token, of the ${leadTokens.length} that it has. Set MUSTER_TOKEN to that one.`
      : `${needs} the Lead's token, which is leadToken in that server's local.json. Set MUSTER_TOKEN to it, or connect again with --lead-token.`,
  );
}

/** The environment wins over `local.json`, whose tokens go only to the server that wrote it. Remotes come last. */
export function locateServer(role: Role, env: NodeJS.ProcessEnv = process.env): Server {
  const url = env.MUSTER_URL?.trim().replace(/\/+$/, '');
  const token = env.MUSTER_TOKEN?.trim();
  if (url && token) return { url, token };
  const dir = dataDir(env);
  const local = readLocalFile(dir);
  // An agent reports only where its own connection says.
  if (role !== 'runner' && (!local || (url && url !== local.url))) {
    const remotes = readRemotes(dir).filter((remote) => !url || remote.url === url);
    if (remotes.length > 0) return amongRemotes(role, remotes, token);
  }
  if (url && url !== local?.url) throw new Error(`MUSTER_URL is ${url}, but MUSTER_TOKEN is not set. Set both.`);
  if (!local) {
    throw new Error(
      `No server is known: ${dir} has no local.json. Run \`muster serve\`, or set MUSTER_URL and MUSTER_TOKEN.`,
    );
  }
  return { url: local.url, token: token || local[`${role}Token`] };
}
