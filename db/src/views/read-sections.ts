import { sql } from 'kysely';
import type { Database } from '../connection/open-database.ts';
import { inScope, type Scope } from './scope.ts';

export interface SectionRequest {
  instanceId: string;
  section: string;
  rung: 'state' | 'terse' | 'brief' | 'trimmed' | 'full';
}

/** The stored text for each request, in the same order. Only the rung asked for is decompressed. */
export async function readSections(db: Database, scope: Scope, requests: SectionRequest[]): Promise<(string | null)[]> {
  if (requests.length === 0) return [];
  const column = (key: keyof SectionRequest): string[] => requests.map((request) => request[key]);
  const { rows } = await sql<{ text: string | null }>`
    select (
      select case rung when 'terse' then terse when 'brief' then brief when 'trimmed' then trimmed when 'full' then "full" else state end
      from sections where ${inScope(scope)} and instance_id = id collate "C" and section = wanted collate "C"
    ) as text
    from unnest(${column('instanceId')}::text[], ${column('section')}::text[], ${column('rung')}::text[])
      with ordinality as request (id, wanted, rung, n)
    order by n`.execute(db);
  return rows.map(({ text }) => text);
}
