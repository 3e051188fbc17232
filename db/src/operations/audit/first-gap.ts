import { sql } from 'kysely';
import type { Database } from '../../connection/open-database.ts';

const STEP_EVENTS = 100_000;

/** The first position up to `head` that holds no event. */
export async function firstGap(db: Database, workspaceId: number, head: number): Promise<number | undefined> {
  for (let after = 0; after < head; after += STEP_EVENTS) {
    const upTo = Math.min(head, after + STEP_EVENTS);
    const { rows } = await sql<{ unbroken: number }>`
      select count(*) filter (where position = ${after} + n) as unbroken from (
        select position, row_number() over (order by position) as n
        from events where workspace_id = ${workspaceId} and position > ${after} and position <= ${upTo}
      ) numbered`.execute(db);
    const reached = after + (rows[0]?.unbroken ?? 0);
    if (reached < upTo) return reached + 1;
  }
  return undefined;
}
