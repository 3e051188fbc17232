import { randomBytes } from 'node:crypto';
import pg from 'pg';

export interface TestDatabase {
  url: string;
  drop(): Promise<void>;
}

export async function queryOnce(url: string, statement: string): Promise<pg.QueryResultRow[]> {
  const client = new pg.Client(url).on('error', () => {});
  await client.connect();
  try {
    return (await client.query(statement)).rows;
  } finally {
    await client.end();
  }
}

export async function createDatabase(serverUrl: string, template = 'template0'): Promise<TestDatabase> {
  const name = `muster_test_${randomBytes(6).toString('hex')}`;
  await queryOnce(serverUrl, `CREATE DATABASE ${name} TEMPLATE ${template}`);
  return {
    url: Object.assign(new URL(serverUrl), { pathname: name }).href,
    drop: async () => void (await queryOnce(serverUrl, `DROP DATABASE IF EXISTS ${name} WITH (FORCE)`)),
  };
}

function testServerUrl(): string {
  const url = process.env.MUSTER_TEST_SERVER;
  if (!url) throw new Error('This test has no Postgres: it must be in the "postgres" project of vitest.config.ts.');
  return url;
}

/** A database of the caller's own, with the migrations applied. */
export const createTestDatabase = (): Promise<TestDatabase> =>
  createDatabase(testServerUrl(), process.env.MUSTER_TEST_TEMPLATE);

/** A database of the caller's own, with no migration applied. */
export const createEmptyDatabase = (): Promise<TestDatabase> => createDatabase(testServerUrl());

/** Runs a statement in a transaction that stays open until the result is called. */
export async function holdOpen(url: string, statement: string): Promise<() => Promise<void>> {
  const session = new pg.Client(url).on('error', () => {});
  await session.connect();
  await session.query(`begin; ${statement}`);
  return () => session.end();
}

/** How many statements wait for a table. The worker's regular look at the size of every table is not counted. */
export async function countWaiting(url: string, table: string): Promise<number> {
  const waiting = await queryOnce(
    url,
    `select from pg_locks join pg_stat_activity using (pid)
     where not granted and relation = '${table}'::regclass and datname = current_database()
       and query not like '%pg_relation_size%'`,
  );
  return waiting.length;
}
