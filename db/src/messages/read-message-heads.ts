import { sql } from 'kysely';
import type { Database } from '../connection/open-database.ts';

/** An agent's events, or one run's: those that name it, and those that name none and fall in `start` to `end`. */
export interface Span {
  instanceId: string;
  first: number;
  last: number;
  run?: { runId: string; start: number; end: number };
}

export interface MessageHead {
  position: number;
  role: string;
  chars: number;
}

/** For each span, its newest messages without their text, newest first. The cost follows `limit`, not the transcript. */
export async function readMessageHeads(
  db: Database,
  workspaceId: number,
  spans: Span[],
  limit: number,
): Promise<MessageHead[][]> {
  if (spans.length === 0) return [];
  const flat = spans.map(({ instanceId, first, last, run }, n) => ({
    n,
    id: instanceId,
    first,
    last,
    run: run?.runId,
    opened: run?.start,
    closed: run?.end,
  }));
  const { rows } = await sql<MessageHead & { n: number }>`
    select n, position, role, chars
    from json_to_recordset(${JSON.stringify(flat)}) as span (n int, id text, first bigint, last bigint, run text, opened bigint, closed bigint),
      lateral (
        select position, role, chars from messages
        where workspace_id = ${workspaceId} and instance_id = span.id collate "C" and position between span.first and span.last
          and (span.run is null or run_id = span.run collate "C" or run_id is null and position between opened and closed)
        order by position desc limit ${limit}
      ) newest
    order by n, position desc`.execute(db);
  const heads = spans.map((): MessageHead[] => []);
  for (const { n, ...head } of rows) heads[n]?.push(head);
  return heads;
}
