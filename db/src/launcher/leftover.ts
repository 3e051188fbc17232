import { spawnSync } from 'node:child_process';
import { readFileSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';

const MARK = 'cluster_name=muster-';

/** Goes on the postmaster's command line. It tells this folder's Postgres from that of a copy of the folder. */
export function clusterMark(folder: string): string {
  const { dev, ino } = statSync(folder);
  return `${MARK}${dev}-${ino}.`;
}

function readIfPresent(file: string): string {
  try {
    return readFileSync(file, 'utf8');
  } catch (error) {
    if (['ENOENT', 'ESRCH'].includes((error as NodeJS.ErrnoException).code ?? '')) return '';
    throw error;
  }
}

export function readPidFile(folder: string): { pid: number; port: number; ready: boolean } {
  const lines = readIfPresent(join(folder, 'postmaster.pid')).split('\n');
  return { pid: Number(lines[0]), port: Number(lines[3]), ready: lines[7]?.trim() === 'ready' };
}

function commandLine(pid: number): string {
  if (process.platform === 'linux') return readIfPresent(`/proc/${pid}/cmdline`);
  return spawnSync('ps', ['-ww', '-o', 'args=', '-p', String(pid)], { encoding: 'utf8' }).stdout;
}

/** Stops the Postgres that a killed Muster left, and drops a pid file whose number is now another process's. */
export async function clearLeftover(folder: string): Promise<void> {
  const { pid } = readPidFile(folder);
  const mark = clusterMark(folder);
  const command = pid > 0 ? commandLine(pid) : '';
  const startedByHand = /^\S*\b(postgres|postmaster)[\0 \n]/.test(command) && !command.includes(MARK);
  if (startedByHand) return;
  const deadline = Date.now() + 60_000;
  while (pid > 0 && commandLine(pid).includes(mark)) {
    if (Date.now() > deadline) throw new Error(`An earlier Postgres (process ${pid}) on ${folder} will not stop.`);
    spawnSync('sh', ['-c', 'kill -INT "$0"', String(pid)]);
    await sleep(50);
  }
  rmSync(join(folder, 'postmaster.pid'), { force: true });
}
