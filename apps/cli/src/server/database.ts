import { type Database, type DatabaseOptions, migrate, openDatabase, pendingMigrations } from '@muster/db';
import { type LocalPostgres, reachLocalPostgres } from '@muster/db/launcher';
import { dataDir } from '@muster/pilot';

/** `DATABASE_URL`, else the data folder's own cluster, which is started for the moment if no server runs it. */
export async function reachPostgres(): Promise<LocalPostgres> {
  const url = process.env.DATABASE_URL;
  return url ? { url, stop: async () => {} } : reachLocalPostgres(dataDir());
}

export async function requireMigrated(db: Database): Promise<void> {
  if ((await pendingMigrations(db)).length > 0)
    throw new Error('The database lacks migrations. Run `muster migrate` first.');
}

/** For a command that works on the database itself. An outside database is only ever migrated on request. */
export async function withDatabase<Result>(
  use: (db: Database, url: string) => Promise<Result>,
  options?: DatabaseOptions,
): Promise<Result> {
  const postgres = await reachPostgres();
  const db = openDatabase(postgres.url, options);
  try {
    if (process.env.DATABASE_URL) await requireMigrated(db);
    else if ((await pendingMigrations(db)).length > 0) await migrate(postgres.url);
    return await use(db, postgres.url);
  } finally {
    await db.destroy();
    await postgres.stop();
  }
}
