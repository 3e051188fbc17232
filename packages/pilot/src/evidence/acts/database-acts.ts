import { readArguments } from '../shell/arguments.ts';
import type { Finding } from './finding.ts';

/** Programs, and what their words hold when they wipe a database. */
const RESETS: [programs: string, words: RegExp][] = [
  ['dropdb', /./],
  ['mysqladmin mariadb-admin', /(?:^| )drop /],
  ['prisma', /^(?:migrate reset |db push .*--(?:force-reset|accept-data-loss) )/],
  ['supabase', /^db reset /],
  ['rails rake', /(?:^| )db:(?:drop|reset|purge|truncate_all|migrate:reset|schema:load)(?::\w+)? /],
  ['php artisan sail', /(?:^|artisan )(?:migrate:(?:fresh|reset|refresh)|db:wipe) /],
  ['manage.py django-admin', /^(?:flush|reset_db) /],
  ['python python3', /manage\.py (?:flush|reset_db) /],
  ['mix', /^ecto\.(?:drop|reset) /],
  ['sequelize sequelize-cli typeorm', /^(?:db:drop|db:migrate:undo:all|schema:drop) /],
  ['diesel sqlx', /^(?:database|db) (?:drop|reset) /],
  ['dotnet', /^ef database drop /],
  ['flyway liquibase dbmate', /(?:^| )(?:clean|drop|drop-?[aA]ll) /],
  ['alembic', /(?:^| )downgrade base /],
  ['heroku', /^pg:reset /],
  ['redis-cli valkey-cli', /(?:^| )flush(?:all|db) /i],
];

const SQL_CLIENTS = [
  'psql',
  'mysql',
  'mariadb',
  'sqlite3',
  'duckdb',
  'sqlcmd',
  'clickhouse-client',
  'mongo',
  'mongosh',
];
/** At the start of a statement, so that a query for such words is none. */
const DROPS = /(?:^|;|^-\w|^--\w+=)\s{0,80}(drop\s+(?:database|schema|table)|truncate)\s|\.(dropDatabase)\(/i;

export const DATABASE_PROGRAMS = [...RESETS.flatMap(([programs]) => programs.split(' ')), ...SQL_CLIENTS];

/** Dropping or resetting a database. `stdin` is the command's here-document. */
export function findDatabaseAct([program = '', ...words]: string[], stdin = ''): Finding | undefined {
  if (!DATABASE_PROGRAMS.includes(program) || readArguments(words).has('help', 'version', 'dry-run')) return undefined;
  const line = words.map((word) => `${word} `).join('');
  const resets = RESETS.some(([programs, pattern]) => programs.split(' ').includes(program) && pattern.test(line));
  // A connection string may hold a password, so the summary names the program alone.
  if (resets) return { kind: 'other', irreversible: true, summary: `Reset a database with ${program}` };
  if (!SQL_CLIENTS.includes(program)) return undefined;
  const [, sql, call] = [...words, stdin].map((text) => DROPS.exec(text)).find(Boolean) ?? [];
  const what = sql?.toUpperCase().replace(/\s+/, ' ') ?? call;
  // A script's exit code is that of its last statement at best.
  return what
    ? { kind: 'other', irreversible: true, summary: `${what} with ${program}`, unprovenByExit: true }
    : undefined;
}
