import { Kysely, PostgresDialect, type PostgresPoolClient } from 'kysely';
import pg from 'pg';
import type { Tables } from '../tables.ts';
import { classifyError, DatabaseUnavailable } from './unavailable.ts';

/** The pool, or a transaction on it. */
export type Database = Kysely<Tables>;

const MOST_PREPARED = 300;
const STATEMENT_TIMEOUT_MS = 30_000;

const statementNames = new Map<string, string>();

/** Planning costs more than running most of Muster's queries, so each is prepared once a connection. */
function nameFor(text: string): string | undefined {
  if (!statementNames.has(text) && statementNames.size < MOST_PREPARED)
    statementNames.set(text, `m${statementNames.size}`);
  return statementNames.get(text);
}

function adapt(client: pg.PoolClient): PostgresPoolClient {
  let broken = false;
  const query = (text: string, values: unknown[]): Promise<pg.QueryResult> =>
    client.query({ text, values, name: values.length > 0 ? nameFor(text) : undefined }).catch((error) => {
      const classified = classifyError(error);
      broken ||= classified instanceof DatabaseUnavailable;
      throw classified;
    });
  return { query: query as unknown as PostgresPoolClient['query'], release: () => client.release(broken) };
}

export interface DatabaseOptions {
  poolSize?: number;
  /** 0 lifts the limit, for migrations and imports. */
  statementTimeoutMs?: number;
}

export function openDatabase(
  url: string,
  { poolSize = 10, statementTimeoutMs = STATEMENT_TIMEOUT_MS }: DatabaseOptions = {},
): Database {
  const types = new pg.TypeOverrides();
  types.setTypeParser(pg.types.builtins.INT8, Number);
  const pool = new pg.Pool({
    connectionString: url,
    application_name: 'muster',
    max: poolSize,
    types,
    keepAlive: true,
    connectionTimeoutMillis: 5000,
    idleTimeoutMillis: 60_000,
    statement_timeout: statementTimeoutMs,
    query_timeout: statementTimeoutMs && statementTimeoutMs + 5000,
    lock_timeout: statementTimeoutMs && 5000,
    // Frees the locks of a process that froze inside a transaction.
    idle_in_transaction_session_timeout: statementTimeoutMs && 15_000,
    // Every query has its index. A plan prepared while a table was still small must not scan it once it is large.
    options: '-c jit=off -c enable_seqscan=off',
  });
  // A dropped connection is reported to its next query; with no listener it would end the process.
  pool.on('error', () => {}).on('connect', (client) => client.on('error', () => {}));
  const connect = (): Promise<PostgresPoolClient> =>
    pool.connect().then(adapt, (error) => Promise.reject(classifyError(error)));
  return new Kysely<Tables>({ dialect: new PostgresDialect({ pool: { connect, end: () => pool.end() } }) });
}

/** Runs `read` on one snapshot. Keep it short: a held snapshot slows every append. */
export function inSnapshot<Result>(db: Database, read: (snapshot: Database) => Promise<Result>): Promise<Result> {
  return db.transaction().setIsolationLevel('repeatable read').setAccessMode('read only').execute(read);
}
