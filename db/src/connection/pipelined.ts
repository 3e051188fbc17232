// Unlike those of Kysely's transactions, the queries here do not wait for one another, nor the first for the `begin`.
// So those that are asked together share one round trip.
import type { PostgresPoolClient } from 'kysely';
import { type Database, databaseOn, poolOf } from './open-database.ts';

async function afterBegin<Result>(
  client: PostgresPoolClient,
  begin: string,
  work: (db: Database) => Promise<Result>,
): Promise<Result> {
  let ended = false;
  const shared: PostgresPoolClient = { query: client.query, release: () => {} };
  // Where one of several queries has failed, the askers of the others may go on.
  const connect = async (): Promise<PostgresPoolClient> =>
    ended ? Promise.reject(new Error('The transaction has ended.')) : shared;
  try {
    return (await Promise.all([client.query(begin, []), work(databaseOn({ connect, end: async () => {} }))]))[1];
  } finally {
    ended = true;
  }
}

/** Runs `read` on one snapshot. Keep it short: a held snapshot slows every append. */
export async function inSnapshot<Result>(db: Database, read: (snapshot: Database) => Promise<Result>): Promise<Result> {
  const client = await poolOf(db).connect();
  try {
    return await afterBegin(client, 'begin isolation level repeatable read read only', read);
  } finally {
    // It has written nothing, so the caller need not wait for this.
    const release = (): void => client.release();
    setImmediate(() => client.query('rollback', []).then(release, release));
  }
}

/** Commits what `work` writes, unless it throws. */
export async function inTransaction<Result>(
  db: Database,
  work: (transaction: Database) => Promise<Result>,
): Promise<Result> {
  const client = await poolOf(db).connect();
  try {
    const result = await afterBegin(client, 'begin', work);
    await client.query('commit', []);
    return result;
  } catch (error) {
    await client.query('rollback', []).catch(() => {});
    throw error;
  } finally {
    client.release();
  }
}
