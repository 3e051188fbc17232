import { type Migration, Migrator, sql } from 'kysely';
import { type Database, openDatabase } from '../connection/open-database.ts';
import { rebuildOutdatedCommands } from '../operations/commands/rebuild-commands.ts';
import { migrateQueues } from '../queue/queues.ts';
import { append } from './001-append.ts';
import { log } from './001-log.ts';
import { views } from './001-views.ts';
import { operations } from './002-operations.ts';
import { webhooks } from './003-webhooks.ts';
import { effects } from './004-effects.ts';

const LEAST_POSTGRES = 15;

const script = (...parts: string[]): Migration => ({
  up: async (db) => void (await sql.raw(parts.join('\n')).execute(db)),
});

/** A released migration never changes; add another. */
const MIGRATIONS: Record<string, Migration> = {
  '001-log-and-views': script(log, append, views),
  '002-operations': script(operations),
  '003-webhooks': script(webhooks),
  '004-effects': script(effects),
};

const migratorFor = (db: Database): Migrator =>
  new Migrator({
    db,
    provider: { getMigrations: async () => MIGRATIONS },
    migrationTableName: 'migrations',
    migrationLockTableName: 'migrations_lock',
  });

async function checkServer(db: Database): Promise<void> {
  const { rows } = await sql<{ major: number; encoding: string }>`
    select current_setting('server_version_num')::int / 10000 as major, current_setting('server_encoding') as encoding`.execute(
    db,
  );
  const { major = 0, encoding } = rows[0] ?? {};
  if (major < LEAST_POSTGRES)
    throw new Error(`The database runs Postgres ${major}; Muster needs ${LEAST_POSTGRES} or later.`);
  if (encoding !== 'UTF8') throw new Error(`The database's encoding is ${encoding}; create one with ENCODING 'UTF8'.`);
}

/** Those that this release has and the database lacks. Throws where a newer release has migrated the database. */
export async function pendingMigrations(db: Database): Promise<string[]> {
  const { rows: tables } = await sql<{ found: boolean }>`select to_regclass('migrations') is not null as found`.execute(
    db,
  );
  const applied = tables[0]?.found
    ? (await sql<{ name: string }>`select name from migrations`.execute(db)).rows.map(({ name }) => name)
    : [];
  const unknown = applied.find((name) => !(name in MIGRATIONS));
  if (unknown) throw new Error(`The database has migration ${unknown}, from a newer Muster. Upgrade this one.`);
  return Object.keys(MIGRATIONS).filter((name) => !applied.includes(name));
}

/** Safe to run from several processes at once. Returns the migrations that it applied. */
export async function migrate(url: string): Promise<string[]> {
  const db = openDatabase(url, { poolSize: 1, statementTimeoutMs: 0 });
  try {
    await checkServer(db);
    await pendingMigrations(db);
    const { error, results = [] } = await migratorFor(db).migrateToLatest();
    if (error) throw error;
    await rebuildOutdatedCommands(db, url);
    await migrateQueues(url);
    return results.map(({ migrationName }) => migrationName);
  } finally {
    await db.destroy();
  }
}
