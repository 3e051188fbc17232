import { type Migration, Migrator, sql } from 'kysely';
import { type Database, openDatabase } from '../connection/open-database.ts';
import { rebuildOutdatedCommands } from '../operations/commands/rebuild-commands.ts';
import { migrateQueues, QueueSchemaDenied } from '../queue/migrate-queues.ts';
import { append } from './001-append.ts';
import { log } from './001-log.ts';
import { views } from './001-views.ts';
import { operations } from './002-operations.ts';
import { webhooks } from './003-webhooks.ts';
import { effects } from './004-effects.ts';
import { savedStates } from './005-saved-states.ts';
import { team } from './006-team.ts';
import { directEffects } from './007-direct-effects.ts';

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
  '005-saved-states': script(savedStates),
  '006-team': script(team),
  '007-direct-effects': script(directEffects),
};

const migratorFor = (db: Database, schema: string): Migrator =>
  new Migrator({
    db,
    provider: { getMigrations: async () => MIGRATIONS },
    migrationTableSchema: schema,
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

interface Home {
  /** The schema on the search path that holds Muster's tables, or else the one in which they would be made. */
  schema: string | null;
  role: string;
  mayCreate: boolean;
  /** Whose table `migrations` that schema has. */
  journal: 'none' | 'ours' | 'foreign';
}

async function findHome(db: Database): Promise<Home> {
  const { rows } = await sql<Home>`
    select nspname as schema, quote_ident(current_user) as role, has_schema_privilege(home.oid, 'create') as "mayCreate",
      case when journal.oid is null then 'none'
           when array(select attname::text from pg_attribute where attrelid = journal.oid and attnum > 0 order by attnum)
             = '{name,timestamp}' then 'ours'
           else 'foreign' end as journal
    from (select) one
      left join pg_namespace home on home.oid = coalesce(
        (select relnamespace from pg_class where oid = to_regclass('log_heads')),
        to_regnamespace(quote_ident(current_schema())))
      left join pg_class journal on relnamespace = home.oid and relname = 'migrations'`.execute(db);
  return rows[0] as Home;
}

function ownSchemaRemedy(role: string): string {
  return `Have the database's owner run \`CREATE SCHEMA AUTHORIZATION ${role}\`, which gives the role a schema of its own.`;
}

/** Those that this release has and the database lacks. Throws where a newer release has migrated the database. */
export async function pendingMigrations(db: Database): Promise<string[]> {
  const { schema, role, journal } = await findHome(db);
  if (journal === 'foreign')
    throw new Error(`The table ${schema}.migrations belongs to another program. ${ownSchemaRemedy(role)}`);
  const applied =
    schema && journal === 'ours'
      ? (await sql<{ name: string }>`select name from ${sql.id(schema, 'migrations')}`.execute(db)).rows.map(
          ({ name }) => name,
        )
      : [];
  const unknown = applied.find((name) => !(name in MIGRATIONS));
  if (unknown) throw new Error(`The database has migration ${unknown}, from a newer Muster. Upgrade this one.`);
  return Object.keys(MIGRATIONS).filter((name) => !applied.includes(name));
}

/** Safe to run from several processes at once. Returns the migrations that it applied. */
export async function migrate(url: string, { queueOnRedis = false } = {}): Promise<string[]> {
  const db = openDatabase(url, { poolSize: 1, statementTimeoutMs: 0 });
  try {
    await checkServer(db);
    const [pending, { schema, role, mayCreate }] = [await pendingMigrations(db), await findHome(db)];
    if (!schema || (pending.length > 0 && !mayCreate))
      throw new Error(
        `The role ${role} may not create tables in ${schema ? `the schema ${schema}` : 'any schema on its search path'}. ${ownSchemaRemedy(role)}`,
      );
    const { error, results = [] } = await migratorFor(db, schema).migrateToLatest();
    if (error) throw error;
    await rebuildOutdatedCommands(db, url);
    await migrateQueues(url).catch((error) => {
      if (!(queueOnRedis && error instanceof QueueSchemaDenied)) throw error;
    });
    return results.map(({ migrationName }) => migrationName);
  } finally {
    await db.destroy();
  }
}
