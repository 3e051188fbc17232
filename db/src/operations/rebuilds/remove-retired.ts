import { sql } from 'kysely';
import type { Database } from '../../connection/open-database.ts';
import { VIEW_TABLES } from '../../tables.ts';
import { inScope, type Scope } from '../../views/scope.ts';

const BATCH_ROWS = 2000;

export function retiredGenerations(db: Database): Promise<Scope[]> {
  return db
    .selectFrom('generations')
    .select(['workspace_id as workspaceId', 'generation'])
    .where('state', '=', 'retired')
    .execute();
}

/** Deletes one batch of a retired generation's rows, and at last the generation. False once it is gone. */
export function removeRetiredRows(db: Database, scope: Scope): Promise<boolean> {
  return db.transaction().execute(async (transaction) => {
    const { rows } =
      await sql`select from generations where ${inScope(scope)} and state = 'retired' for update`.execute(transaction);
    if (rows.length === 0) return false;
    for (const name of VIEW_TABLES) {
      const table = sql.table(name);
      const { numAffectedRows } = await sql`
        delete from ${table} where ctid = any (array(select ctid from ${table} where ${inScope(scope)} limit ${BATCH_ROWS}))`.execute(
        transaction,
      );
      if (Number(numAffectedRows) === BATCH_ROWS) return true;
    }
    await sql`delete from generations where ${inScope(scope)}`.execute(transaction);
    return false;
  });
}
