import type { JobsOptions, PostgresPoolConfig } from 'bullmq';
import type { Redis } from 'ioredis';
import pg from 'pg';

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

/** BullMQ checks clients out with no error listener, so a dropped connection would end the process. */
class QuietClient extends pg.Client {
  constructor(config?: pg.ClientConfig) {
    super(config);
    this.on('error', () => {});
  }
}

const postgresOf = ({ databaseUrl }: QueueSettings): PostgresPoolConfig => ({
  connectionString: databaseUrl,
  application_name: 'muster queue',
  max: 2,
  Client: QuietClient,
  connectionTimeoutMillis: 5000,
});

/** BullMQ and ioredis load only where a queue is used: they take longer to load than most commands to run. */
async function connectRedis(
  { redisUrl, onError }: QueueSettings,
  maxRetriesPerRequest: number | null,
): Promise<Redis | undefined> {
  if (!redisUrl) return undefined;
  const ioredis = await import('ioredis');
  return new ioredis.Redis(redisUrl, { maxRetriesPerRequest, retryStrategy: () => 500 }).on('error', onError);
}

/** On Postgres, BullMQ never retries a first connection that failed, and leaks one if it is closed before it is ready. */
async function readyOnPostgres(client: { waitUntilReady(): Promise<unknown>; close(): Promise<void> }): Promise<void> {
  try {
    await client.waitUntilReady();
  } catch (error) {
    await client.close();
    throw error;
  }
}

export async function migrateQueues(databaseUrl: string): Promise<void> {
  const { runMigrations } = await import('bullmq');
  const client = new pg.Client(databaseUrl).on('error', () => {});
  await client.connect();
  await runMigrations(client).finally(() => client.end());
}

export async function openSender<Data>(name: string, settings: QueueSettings): Promise<Sender<Data>> {
  const { Queue, createPostgresBackend } = await import('bullmq');
  const redis = await connectRedis(settings, 1);
  const queue = redis
    ? new Queue(name, { connection: redis })
    : new Queue(name, { connection: postgresOf(settings) }, createPostgresBackend);
  queue.on('error', settings.onError);
  if (!redis) await readyOnPostgres(queue);
  return {
    add: async (data, options) =>
      (await queue.add(name, data, { removeOnComplete: true, removeOnFail: true, ...options })).id,
    waiting: () => queue.getWaitingCount(),
    async close() {
      redis?.disconnect();
      await queue.close();
    },
  };
}

export async function openReceiver<Data>(
  name: string,
  settings: QueueSettings,
  handle: (data: Data) => Promise<void>,
  concurrency = 8,
): Promise<Receiver> {
  const { Worker, createPostgresBackend } = await import('bullmq');
  const redis = await connectRedis(settings, null);
  const run = (job: { data: Data }): Promise<void> => handle(job.data);
  const options = { concurrency, runRetryDelay: 1000 };
  const worker = redis
    ? new Worker(name, run, { ...options, connection: redis })
    : new Worker(name, run, { ...options, connection: postgresOf(settings) }, createPostgresBackend);
  worker.on('error', settings.onError);
  if (!redis) await readyOnPostgres(worker);
  return {
    // Every job can be done again, so a stop does not wait on a queue that may be down.
    async close() {
      await worker.close(true);
      redis?.disconnect();
    },
  };
}
