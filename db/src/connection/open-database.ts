import { Refusal } from '@muster/domain';
import { Kysely, PostgresDialect, type PostgresPool, type PostgresPoolClient } from 'kysely';
import pLimit from 'p-limit';
import pg from 'pg';
import type { Tables } from '../tables.ts';
import { DiskWatch } from './disk.ts';
import { openPool } from './session.ts';
import { classifyError, DatabaseUnavailable } from './unavailable.ts';

/** The pool, or a transaction on it. */
export type Database = Kysely<Tables>;

const MOST_PREPARED = 300;
const STATEMENT_TIMEOUT_MS = 30_000;
const QUEUE_PATIENCE_MS = 10_000;

const pools = new WeakMap<Database, PostgresPool>();
const statementNames = new Map<string, string>();

/** Planning costs more than running most of Muster's queries, so each is prepared once a connection. */
function nameFor(text: string): string | undefined {
  if (!statementNames.has(text) && statementNames.size < MOST_PREPARED)
    statementNames.set(text, `m${statementNames.size}`);
  return statementNames.get(text);
}

function adapt(client: pg.PoolClient, explain: (error: unknown) => unknown): PostgresPoolClient {
  let broken = false;
  const { stream } = client.connection;
  function query(text: string, values: unknown[]): Promise<pg.QueryResult> {
    // Queries that are asked together leave in one write.
    stream.cork();
    process.nextTick(() => stream.uncork());
    return client.query({ text, values, name: values.length > 0 ? nameFor(text) : undefined }).catch((error) => {
      const explained = explain(error);
      broken ||= explained instanceof DatabaseUnavailable;
      throw explained;
    });
  }
  return { query: query as unknown as PostgresPoolClient['query'], release: () => client.release(broken) };
}

export const poolOf = (db: Database): PostgresPool => pools.get(db) as PostgresPool;

export function databaseOn(pool: PostgresPool): Database {
  const db = new Kysely<Tables>({ dialect: new PostgresDialect({ pool }) });
  pools.set(db, pool);
  return db;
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
    pipeline: true,
    types,
    idleTimeoutMillis: 60_000,
    query_timeout: statementTimeoutMs && statementTimeoutMs + 5000,
    settings: {
      statement_timeout: statementTimeoutMs,
      lock_timeout: statementTimeoutMs && 5000,
      // Frees the locks of a process that froze inside a transaction.
      idle_in_transaction_session_timeout: statementTimeoutMs && 15_000,
      jit: 'off',
    },
  });
  const disk = new DiskWatch(localFolder);
  const explain = (error: unknown): unknown => disk.explain(classifyError(error));
  async function connect(): Promise<PostgresPoolClient> {
    try {
      return adapt(await pool.connect(), explain);
    } catch (error) {
      throw explain(error);
    }
  }
  return databaseOn({ connect, end: () => pool.end() });
}

/**
 * The same database, through at most `most` of its pool's connections. Its callers queue among themselves, so however
 * many they are, other callers find a connection at once.
 */
export function limitConnections(db: Database, most: number): Database {
  const pool = poolOf(db);
  const limit = pLimit(most);
  const connect = (): Promise<PostgresPoolClient> =>
    new Promise((resolve, reject) => {
      let givenUp = false;
      const impatience = setTimeout(() => {
        givenUp = true;
        reject(new Refusal('overloaded', 'The workspace has too many reads waiting. Try again shortly.'));
      }, QUEUE_PATIENCE_MS);
      limit(async () => {
        clearTimeout(impatience);
        if (givenUp) return;
        const client = await pool.connect();
        await new Promise<unknown>((release) => resolve({ query: client.query, release }));
        client.release();
      }).catch(reject);
    });
  return databaseOn({ connect, end: async () => {} });
}
