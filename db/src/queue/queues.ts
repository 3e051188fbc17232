import type { JobsOptions } from 'bullmq';
import type { Redis } from 'ioredis';
import type pg from 'pg';
import { openPool } from '../connection/session.ts';

export interface QueueSettings {
  databaseUrl: string;
  /** With it BullMQ runs on Redis, and without it on Postgres. */
  redisUrl?: string;
  onError(error: Error): void;
}

export interface Sender<Data> {
  /** Gives the job's id, which for a deduplicated job is that of the one already there. */
  add(data: Data, options?: JobsOptions): Promise<string | undefined>;
  /** How many jobs wait. It fails where the queue cannot be reached. */
  waiting(): Promise<number>;
  close(): Promise<void>;
}

export interface Receiver {
  close(): Promise<void>;
}

export const WAKE_QUEUE = 'wake';

/** Longer than the 5 seconds for which an idle BullMQ worker blocks on Redis. */
const REDIS_SILENCE_MS = 8000;

/** A pool that BullMQ made itself would send its schema as a startup parameter. A receiver listens on one connection. */
const poolFor = ({ databaseUrl }: QueueSettings, max: number): pg.Pool =>
  openPool({
    connectionString: databaseUrl,
    application_name: 'muster queue',
    max,
    query_timeout: 35_000,
    settings: { search_path: 'bullmq' },
  });

async function connectRedis(
  { redisUrl, onError }: QueueSettings,
  maxRetriesPerRequest: number | null,
): Promise<Redis | undefined> {
  if (!redisUrl) return undefined;
  const { Redis } = await import('./libraries.ts');
  return new Redis(redisUrl, {
    maxRetriesPerRequest,
    retryStrategy: () => 500,
    socketTimeout: REDIS_SILENCE_MS,
  }).on('error', onError);
}

/** On Postgres, BullMQ never retries a first connection that failed, and leaks one if it is closed before it is ready. */
async function readyOnPostgres(
  client: { waitUntilReady(): Promise<unknown> },
  close: () => Promise<void>,
): Promise<void> {
  try {
    await client.waitUntilReady();
  } catch (error) {
    await close();
    throw error;
  }
}

export async function openSender<Data>(name: string, settings: QueueSettings): Promise<Sender<Data>> {
  const { Queue, createPostgresBackend } = await import('./libraries.ts');
  const redis = await connectRedis(settings, 1);
  const pool = poolFor(settings, 2);
  const queue = redis
    ? new Queue(name, { connection: redis })
    : new Queue(name, { connection: pool }, createPostgresBackend);
  async function close(): Promise<void> {
    redis?.disconnect();
    await queue.close();
    pool.end().catch(() => {});
  }
  queue.on('error', settings.onError);
  if (!redis) await readyOnPostgres(queue, close);
  return {
    add: async (data, options) =>
      (await queue.add(name, data, { removeOnComplete: true, removeOnFail: true, ...options })).id,
    waiting: () => queue.getWaitingCount(),
    close,
  };
}

export async function openReceiver<Data>(
  name: string,
  settings: QueueSettings,
  handle: (data: Data) => Promise<void>,
  concurrency = 8,
): Promise<Receiver> {
  const { Worker, createPostgresBackend } = await import('./libraries.ts');
  const redis = await connectRedis(settings, null);
  const run = (job: { data: Data }): Promise<void> => handle(job.data);
  const options = { concurrency, runRetryDelay: 1000 };
  const pool = poolFor(settings, 3);
  const worker = redis
    ? new Worker(name, run, { ...options, connection: redis })
    : new Worker(name, run, { ...options, connection: pool }, createPostgresBackend);
  // Every job can be done again, so a stop does not wait on a queue that may be down.
  async function close(): Promise<void> {
    await worker.close(true);
    redis?.disconnect();
    pool.end().catch(() => {});
  }
  worker.on('error', settings.onError);
  if (!redis) await readyOnPostgres(worker, close);
  return { close };
}
