import { statSync } from 'node:fs';
import { join } from 'node:path';
import { freeBytes } from '@muster/db';
import { lastDumpFailure, listDumps } from '@muster/db/dumps';
import { MOST_LOG_BYTES, serviceLog } from '../../server/log-file.ts';
import { serviceStatus } from '../../service/installed.ts';
import { plural, thousands } from '../../terminal/amounts.ts';
import { type Finding, faulty, sound } from './check.ts';

const MB = 2 ** 20;
const LEAST_FREE_MB = 100;
const HOUR_MS = 3_600_000;
/** One missed day is a weekend's sleep or a server that has only just started. */
const OLDEST_DUMP_HOURS = 48;

export async function diskFinding(dataDir: string): Promise<Finding> {
  const freeMb = freeBytes(dataDir) / MB;
  if (freeMb >= LEAST_FREE_MB) return sound(`${thousands(freeMb)} MB are free.`);
  return faulty(
    `The disk that holds ${dataDir} is ${freeMb < 16 ? 'full' : 'nearly full'}, with ${thousands(freeMb)} MB free.`,
    'Free some space, and Muster goes on by itself. Old dumps may go, but delete nothing inside postgres/.',
  );
}

export async function serviceFinding(dataDir: string): Promise<Finding> {
  const { installed, detail, remedy } = serviceStatus(dataDir);
  if (remedy) return faulty(detail, remedy);
  const logBytes = statSync(serviceLog(dataDir), { throwIfNoEntry: false })?.size ?? 0;
  if (installed && logBytes > 2 * MOST_LOG_BYTES)
    return faulty(
      `${serviceLog(dataDir)} has grown to ${thousands(logBytes / MB)} MB without being rotated.`,
      'Its last lines say why.',
    );
  return sound(detail);
}

export async function dumpsFinding(dataDir: string): Promise<Finding> {
  const failure = lastDumpFailure(dataDir);
  if (failure !== undefined) return faulty(failure || 'The last dump failed.', 'Mend that, and run `muster dump`.');
  const dumps = listDumps(dataDir);
  const [newest] = dumps;
  const since = newest?.at ?? statSync(join(dataDir, 'postgres', 'PG_VERSION')).mtimeMs;
  const hours = Math.floor(Math.abs(Date.now() - since) / HOUR_MS);
  const found = newest
    ? `${plural(dumps.length, 'dump')} kept. The newest is ${newest.file}, ${plural(hours, 'hour')} old.`
    : 'There is no dump yet.';
  if (hours < OLDEST_DUMP_HOURS) return sound(found);
  return faulty(found, 'Run `muster dump`. A server that is running makes one within a minute, and then daily.');
}
