import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, openSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { spawnOnFolder } from './account.ts';
import { type Cluster, lastComplaint } from './cluster.ts';
import { clearLeftover, clusterMark, readPidFile } from './leftover.ts';

export interface Postmaster {
  exited: Promise<unknown>;
  stop(): Promise<void>;
}

/** A shell waits on a pipe from this process and stops Postgres when it breaks, which even `kill -9` makes it do. */
function tieToThisProcess(postgres: ChildProcess): void {
  const guard = spawn('sh', ['-c', 'read line || kill -INT "$0"', String(postgres.pid)], {
    stdio: ['pipe', 'ignore', 'ignore'],
    cwd: '/',
    detached: true,
  });
  guard.stdin.on('error', () => {});
  postgres.once('exit', () => guard.stdin.end('\n'));
}

/** Resolves once Postgres takes connections, however long its crash recovery lasts. */
export async function startPostmaster(cluster: Cluster, port: number): Promise<Postmaster> {
  await clearLeftover(cluster.folder);
  const settings = [
    clusterMark(cluster.folder),
    `port=${port}`,
    'listen_addresses=127.0.0.1',
    'unix_socket_directories=',
    // On macOS only this way of syncing goes through the drive's cache.
    ...(process.platform === 'darwin' ? ['wal_sync_method=fsync_writethrough'] : []),
  ];
  const args = (at: string): string[] => ['-D', at, ...settings.flatMap((setting) => ['-c', setting])];
  const output = openSync(cluster.logFile, 'a');
  const postgres = spawnOnFolder(join(cluster.binFolder, 'postgres'), cluster.folder, args, { ...cluster, output });
  closeSync(output);
  await once(postgres, 'spawn');
  const exited = once(postgres, 'exit');
  tieToThisProcess(postgres);

  for (;;) {
    const { pid, ready } = readPidFile(cluster.folder);
    if (ready && pid === postgres.pid) break;
    if (await Promise.race([exited, sleep(20)])) throw new Error(`Postgres did not start: ${lastComplaint(cluster)}`);
  }
  return {
    exited,
    async stop(): Promise<void> {
      postgres.kill('SIGINT');
      // An immediate shutdown loses nothing committed; it only makes the next start replay the WAL.
      const impatience = setTimeout(() => postgres.kill('SIGQUIT'), 20_000);
      await exited;
      clearTimeout(impatience);
    },
  };
}
