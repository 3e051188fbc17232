import pg from 'pg';
import { Session } from '../connection/session.ts';

const INSUFFICIENT_PRIVILEGE = '42501';

/** The role may not make the queue's tables. Everything else works without them where the queue is on Redis. */
export class QueueSchemaDenied extends Error {}

/** BullMQ keeps its tables in the schema `bullmq`. */
export async function migrateQueues(databaseUrl: string): Promise<void> {
  const { runMigrations } = await import('./libraries.ts');
  const session = new Session({ connectionString: databaseUrl });
  await session.connect();
  const { rows } = await session.query(
    `select to_regnamespace('bullmq') is not null as made, quote_ident(current_user) as role`,
  );
  const [{ made, role }] = rows;
  // Even with IF NOT EXISTS, that statement takes the right to create schemas.
  const query = (text: string, values?: unknown[]): Promise<pg.QueryResult> =>
    session.query(made && text.startsWith('CREATE SCHEMA IF NOT EXISTS') ? 'select' : text, values);
  try {
    await runMigrations({ query } as Parameters<typeof runMigrations>[0]);
  } catch (error) {
    if (!(error instanceof pg.DatabaseError) || error.code !== INSUFFICIENT_PRIVILEGE) throw error;
    const grant = made ? `ALTER SCHEMA bullmq OWNER TO ${role}` : `CREATE SCHEMA bullmq AUTHORIZATION ${role}`;
    throw new QueueSchemaDenied(
      `The role ${role} may not make the job queue's tables (${error.message}). ` +
        `Have the database's owner run \`${grant}\` and migrate again, or set REDIS_URL.`,
    );
  } finally {
    await session.end();
  }
}
