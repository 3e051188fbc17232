import { setTimeout as sleep } from 'node:timers/promises';
import {
  type Database,
  DatabaseUnavailable,
  describePostgres,
  listWorkspaces,
  openDatabase,
  openSender,
  pendingMigrations,
  requireWritable,
  WAKE_QUEUE,
} from '@muster/db';
import type { SetupCheck } from '@muster/pilot';
import { reachPostgres } from '../../server/database.ts';
import { plural, thousands } from '../../terminal/amounts.ts';
import { check, type Finding, faulty, sound } from './check.ts';
import { clockFinding } from './check-clock.ts';
import { checkViews } from './check-views.ts';

const LONG_TRANSACTION_SECONDS = 600;
const QUEUE_PATIENCE_MS = 3000;

async function postgresFinding(db: Database): Promise<Finding> {
  const { version, durable, standby, oldestSeconds } = await describePostgres(db);
  if (standby) return faulty(`Postgres ${version} is a read-only standby.`, 'Point DATABASE_URL at the primary.');
  await requireWritable(db);
  if (!durable)
    return faulty(
      `Postgres ${version} does not wait for the disk, so a crash can lose acknowledged events.`,
      'Turn fsync and synchronous_commit on.',
    );
  if (oldestSeconds > LONG_TRANSACTION_SECONDS)
    return faulty(
      `A transaction has been open for ${thousands(oldestSeconds / 60)} minutes, which slows every append.`,
      'Unless it is a backup or an import, find it in pg_stat_activity and end it.',
    );
  return sound(`Postgres ${version} answers.`);
}

async function migrationsFinding(db: Database): Promise<Finding> {
  const pending = await pendingMigrations(db);
  return pending.length === 0
    ? sound('All are applied.')
    : faulty(`Not applied: ${pending.join(', ')}.`, 'Run `muster migrate`.');
}

async function queueFinding(databaseUrl: string): Promise<Finding> {
  const redisUrl = process.env.REDIS_URL || undefined;
  const backend = redisUrl ? 'Redis' : 'Postgres';
  let cause = 'no answer';
  const onError = (error: NodeJS.ErrnoException): void => {
    cause = error.code ?? error.message;
  };
  const queue = await openSender(WAKE_QUEUE, { databaseUrl, redisUrl, onError });
  const patience = (): Promise<void> => sleep(QUEUE_PATIENCE_MS, undefined, { ref: false });
  const waiting = await Promise.race([queue.waiting().catch(onError), patience()]);
  await Promise.race([queue.close().catch(onError), patience()]);
  if (typeof waiting !== 'number') throw new Error(`The queue on ${backend} cannot be reached (${cause}).`);
  return sound(`On ${backend}, with ${plural(waiting, 'job')} waiting.`);
}

/** Each check is made only where those that it rests on allow. It migrates nothing. */
export async function checkDatabase(): Promise<SetupCheck[]> {
  const remedy = process.env.DATABASE_URL
    ? 'Check DATABASE_URL, and that Postgres runs.'
    : 'Run `muster setup`, then `muster serve`.';
  const postgres = await reachPostgres().catch((error: Error) => error);
  if (postgres instanceof Error) return [{ name: 'postgres', ...faulty(postgres.message, remedy) }];
  const db = openDatabase(postgres.url);
  try {
    const found = await postgresFinding(db).catch((error: Error) => error);
    if (found instanceof Error) {
      const diagnosis = found instanceof DatabaseUnavailable ? found.diagnosis : undefined;
      return [{ name: 'postgres', ...faulty(diagnosis?.cause ?? found.message, diagnosis?.remedy ?? remedy) }];
    }
    const server = { name: 'postgres', ...found };
    const migrations = await check('migrations', 'Muster cannot run on this database until that is mended.', () =>
      migrationsFinding(db),
    );
    if (!migrations.ok) return [server, migrations];
    const queueRemedy = process.env.REDIS_URL
      ? 'Check REDIS_URL, and that Redis runs.'
      : 'Run `muster migrate`, which names what the role lacks.';
    const checks = [
      server,
      migrations,
      await check('clock', remedy, () => clockFinding(db)),
      await check('queue', `${queueRemedy} Nothing is lost meanwhile.`, () => queueFinding(postgres.url)),
    ];
    for (const workspace of await listWorkspaces(db)) checks.push(...(await checkViews(db, workspace)));
    return checks;
  } finally {
    await db.destroy();
    await postgres.stop();
  }
}
