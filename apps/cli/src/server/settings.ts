import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { type OwnPrices, ownPrices } from '@muster/api';
import type { QueueSettings } from '@muster/db';
import { DEFAULT_CEILING, LEAST_BUDGET } from '@muster/payload';
import { destination, type Logger, pino } from 'pino';
import { z } from 'zod';

const QUEUE_COMPLAINT_MS = 30_000;

/** JSON lines on stderr. */
export function createLog(quiet = false): Logger {
  return pino(
    { level: process.env.MUSTER_LOG_LEVEL || (quiet ? 'error' : 'info'), base: { pid: process.pid } },
    // A log that cannot be written, as on a full disk, must neither end the server nor fill its memory.
    destination({ dest: 2, maxLength: 2 ** 20 }).on('error', () => {}),
  );
}

export function resultCeiling(): number {
  const typed = process.env.MUSTER_RESULT_CEILING;
  const ceiling = typed ? Number(typed) : DEFAULT_CEILING;
  if (Number.isInteger(ceiling) && ceiling >= LEAST_BUDGET) return ceiling;
  throw new Error(
    `MUSTER_RESULT_CEILING is ${JSON.stringify(typed)}. Set it to a whole number of bytes, ${LEAST_BUDGET} or more.`,
  );
}

/** From the file that `MUSTER_PRICES` names, or else from the data folder if it has one. */
export function readPrices(dataDir?: string): OwnPrices | undefined {
  const usual = dataDir && join(dataDir, 'prices.json');
  const file = process.env.MUSTER_PRICES || (usual && existsSync(usual) && usual);
  if (!file) return undefined;
  try {
    return ownPrices.parse(JSON.parse(new TextDecoder().decode(readFileSync(file)).trim() || '{}'));
  } catch (error) {
    const cause = error instanceof z.ZodError ? z.prettifyError(error) : (error as Error).message;
    throw new Error(
      `Cannot read the prices in ${file}: ${cause}\nWrite dollars for a million tokens, like {"my-model": {"input": 3, "output": 15}}.`,
    );
  }
}

export function queueSettings(databaseUrl: string, log: Logger): QueueSettings {
  let complainedAt = 0;
  function onError(error: NodeJS.ErrnoException): void {
    if (Date.now() - complainedAt < QUEUE_COMPLAINT_MS) return;
    complainedAt = Date.now();
    log.warn({ reason: error.message || error.code }, 'The queue is unavailable. Projection goes on without it');
  }
  return { databaseUrl, redisUrl: process.env.REDIS_URL || undefined, onError };
}
