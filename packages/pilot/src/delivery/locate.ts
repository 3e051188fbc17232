import { readFileSync } from 'node:fs';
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

/** The environment wins over `local.json`, whose tokens go only to the server that wrote it. */
export function locateServer(role: Role, env: NodeJS.ProcessEnv = process.env): Server {
  const url = env.MUSTER_URL?.trim().replace(/\/+$/, '');
  const token = env.MUSTER_TOKEN?.trim();
  if (url && token) return { url, token };
  const dir = dataDir(env);
  const local = readLocalFile(dir);
  if (url && url !== local?.url) throw new Error(`MUSTER_URL is ${url}, but MUSTER_TOKEN is not set. Set both.`);
  if (!local) {
    throw new Error(
      `No server is known: ${dir} has no local.json. Run \`muster serve\`, or set MUSTER_URL and MUSTER_TOKEN.`,
    );
  }
  return { url: local.url, token: token || local[`${role}Token`] };
}
