import { type ChildProcess, spawn, spawnSync } from 'node:child_process';
import { closeSync, openSync, statSync } from 'node:fs';

export interface Account {
  uid: number;
  gid: number;
}

export const isRoot = (): boolean => process.getuid?.() === 0;

/** Postgres refuses to run as root, so root borrows an account: the cluster's owner, else `postgres`, else `nobody`. */
export function postgresAccount(cluster?: string): Account | undefined {
  if (!isRoot()) return undefined;
  const owner = cluster ? statSync(cluster, { throwIfNoEntry: false }) : undefined;
  if (owner && owner.uid !== 0) return { uid: owner.uid, gid: owner.gid };
  for (const name of ['postgres', 'nobody']) {
    const [uid, gid] = ['-u', '-g'].map((flag) => Number(spawnSync('id', [flag, name], { encoding: 'utf8' }).stdout));
    if (uid && gid) return { uid, gid };
  }
  throw new Error('Postgres cannot run as root, and there is no `postgres` or `nobody` user. Run as another user.');
}

/**
 * Runs a Postgres program on `folder`. A borrowed account may be unable to cross the folders above it (a 0700 home),
 * so it gets the folder as an open descriptor, and nobody's permissions are loosened.
 */
export function spawnOnFolder(
  program: string,
  folder: string,
  args: (folder: string) => string[],
  { account, output }: { account: Account | undefined; output: number },
): ChildProcess {
  const handle = openSync(folder, 'r');
  try {
    return spawn(program, args(account && process.platform === 'linux' ? '/proc/self/fd/3' : folder), {
      ...account,
      cwd: '/',
      env: { PATH: process.env.PATH, LD_LIBRARY_PATH: process.env.LD_LIBRARY_PATH, LC_ALL: 'C' },
      stdio: ['ignore', output, output, handle],
      // Ctrl-C must reach only Muster, which drains before it stops Postgres.
      detached: true,
    });
  } finally {
    closeSync(handle);
  }
}
