import { EVENT_VERSION, type NewEvent } from '@muster/domain';
import { sql } from 'kysely';
import type { Database } from '../connection/open-database.ts';
import { textArray } from '../connection/text-array.ts';

/** With `conflictAt`, the index of an event whose id is taken by other content, nothing of the request was stored. */
export interface Appended {
  accepted: number;
  duplicates: number;
  position: number;
  conflictAt?: number;
}

/** Appends several requests in one commit, and gives each its own verdict. No two of the events may share an id. */
export async function appendEvents(db: Database, workspaceId: number, requests: NewEvent[][]): Promise<Appended[]> {
  const events = requests.flat();
  const column = <Key extends keyof NewEvent>(key: Key): NewEvent[Key][] => events.map((event) => event[key]);
  const { rows } = await sql<{ head: number; seen: number[]; conflicts: number[] }>`
    select * from append_events(
      ${workspaceId}, ${EVENT_VERSION}, ${requests.flatMap((request, index) => request.map(() => index))},
      ${textArray(column('instanceId'))}, ${textArray(column('id'))}, ${textArray(column('hash'))},
      ${textArray(column('type'))}, ${column('at')}, ${textArray(column('data'), 'json')}, ${textArray(column('body'))})`.execute(
    db,
  );
  const [{ head, seen, conflicts }] = rows as [(typeof rows)[number]];
  const [stored, conflicting] = [new Set(seen), new Set(conflicts)];

  let position = head;
  let nextOrdinal = 1;
  return requests.map((request) => {
    const ordinals = request.map(() => nextOrdinal++);
    const conflictAt = ordinals.findIndex((ordinal) => conflicting.has(ordinal));
    if (conflictAt >= 0) return { accepted: 0, duplicates: 0, position, conflictAt };
    const duplicates = ordinals.filter((ordinal) => stored.has(ordinal)).length;
    position += request.length - duplicates;
    return { accepted: request.length - duplicates, duplicates, position };
  });
}
