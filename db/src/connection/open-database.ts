import { Kysely, PostgresDialect, type PostgresPoolClient } from 'kysely';
import pg from 'pg';
import type { Tables } from '../tables.ts';
import { DiskWatch } from './disk.ts';
import { openPool } from './session.ts';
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

function adapt(client: pg.PoolClient, explain: (error: unknown) => unknown): PostgresPoolClient {
  let broken = false;
  const query = (text: string, values: unknown[]): Promise<pg.QueryResult> =>
    client.query({ text, values, name: values.length > 0 ? nameFor(text) : undefined }).catch((error) => {
      const explained = explain(error);
      broken ||= explained instanceof DatabaseUnavailable;
      throw explained;
    });
  return { query: query as unknown as PostgresPoolClient['query'], release: () => client.release(broken) };
}

export interface DatabaseOptions {
  poolSize?: number;
  /** 0 lifts the limit, for migrations and imports. */
  statementTimeoutMs?: number;
  /** Where the cluster lies, if it is on this machine. */
  localFolder?: string;
}

export function openDatabase(
  url: string,
  { poolSize = 10, statementTimeoutMs = STATEMENT_TIMEOUT_MS, localFolder }: DatabaseOptions = {},
): Database {
  const types = new pg.TypeOverrides();
  types.setTypeParser(pg.types.builtins.INT8, Number);
  const pool = openPool({
    connectionString: url,
    application_name: 'muster',
    max: poolSize,
    types,
    idleTimeoutMillis: 60_000,
    query_timeout: statementTimeoutMs && statementTimeoutMs + 5000,
    settings: {
      statement_timeout: statementTimeoutMs,
      lock_timeout: statementTimeoutMs && 5000,
      // Frees the locks of a process that froze inside a transaction.
      idle_in_transaction_session_timeout: statementTimeoutMs && 15_000,
      jit: 'off',
      // Every query has its index. A plan prepared while a table was still small must not scan it once it is large.
      enable_seqscan: 'off',
    },
  });
  const disk = new DiskWatch(localFolder);
  const explain = (error: unknown): unknown => disk.explain(classifyError(error));
  const connect = (): Promise<PostgresPoolClient> =>
    pool.connect().then(
      (client) => adapt(client, explain),
      (error) => Promise.reject(explain(error)),
    );
  return new Kysely<Tables>({ dialect: new PostgresDialect({ pool: { connect, end: () => pool.end() } }) });
}

/** Runs `read` on one snapshot. Keep it short: a held snapshot slows every append. */
export function inSnapshot<Result>(db: Database, read: (snapshot: Database) => Promise<Result>): Promise<Result> {
  return db.transaction().setIsolationLevel('repeatable read').setAccessMode('read only').execute(read);
}
