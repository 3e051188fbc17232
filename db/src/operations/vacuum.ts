import { sql } from 'kysely';
import type { Database } from '../connection/open-database.ts';
import { VIEW_TABLES } from '../tables.ts';

export const TABLES_OF_TEXT = ['events', 'messages', 'agents', 'placements', 'webhook_deliveries', ...VIEW_TABLES];

/** Frees the space of dead rows, and renews the planner's statistics, which hold samples of the rows. It blocks nobody. */
export async function vacuum(db: Database, tables: string[]): Promise<void> {
  await sql`vacuum (analyze, truncate false) ${sql.join(tables.map((table) => sql.table(table)))}`.execute(db);
}
