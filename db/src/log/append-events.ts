import { EVENT_VERSION, type NewEvent } from '@muster/domain';
import { sql } from 'kysely';
import type { Database } from '../connection/open-database.ts';
import { textArray } from '../connection/text-array.ts';
import type { EventEffects } from './apply-effects.ts';

/** With `conflictAt`, the index of an event whose id is taken by other content, nothing of the request was stored. */
export interface Appended {
  accepted: number;
  duplicates: number;
  position: number;
  conflictAt?: number;
  /** The agent that sent them had retired. */
  retired?: true;
  /** The warnings of its events' effects, each with the index of its event. */
  warnings?: { index: number; code: string }[];
}

/** Appends several requests in one commit, and gives each its own verdict. No two of the events may share an id. */
export async function appendEvents(db: Database, workspaceId: number, requests: NewEvent[][]): Promise<Appended[]> {
  const events: NewEvent[] = [];
  const requestOf: number[] = [];
  const due: EventEffects[] = [];
  for (const [index, request] of requests.entries()) {
    for (const event of request) {
      const { instanceId, effects } = event;
      events.push(event);
      requestOf.push(index);
      if (effects.length > 0) due.push({ position: events.length, instanceId, effects });
    }
  }
  const column = <Key extends keyof NewEvent>(key: Key): NewEvent[Key][] => events.map((event) => event[key]);
  const { rows } = await sql<{
    head: number;
    seen: number[];
    retired: string[];
    conflicts: number[];
    warnings: [number, string][] | null;
  }>`
    select *, array(
      select instance_id from agents where workspace_id = ${workspaceId} and retired
        and instance_id = any (${textArray(requests.map(([first]) => first?.instanceId))} collate "C")
    ) as retired from append_to_log(
      ${workspaceId}, ${EVENT_VERSION}, ${requestOf},
      ${textArray(column('instanceId'))}, ${textArray(column('id'))}, ${textArray(column('hash'))},
      ${textArray(column('type'))}, ${column('at')}, ${textArray(column('data'), 'json')}, ${textArray(column('body'))},
      ${due.length > 0 ? JSON.stringify(due) : null})`.execute(db);
  const [{ head, seen, conflicts, warnings, retired }] = rows as [(typeof rows)[number]];
  const [stored, conflicting] = [new Set(seen), new Set(conflicts)];

  let position = head;
  let nextOrdinal = 1;
  return requests.map((request) => {
    const ordinals = request.map(() => nextOrdinal++);
    const conflictAt = ordinals.findIndex((ordinal) => conflicting.has(ordinal));
    if (conflictAt >= 0) return { accepted: 0, duplicates: 0, position, conflictAt };
    const appended: Appended = { accepted: 0, duplicates: 0, position };
    for (const [index, ordinal] of ordinals.entries()) {
      if (stored.has(ordinal)) continue;
      appended.accepted++;
      appended.position = ++position;
      for (const [at, code] of warnings ?? [])
        if (at === position) appended.warnings = [...(appended.warnings ?? []), { index, code }];
    }
    if (retired.includes(request[0]?.instanceId ?? '')) appended.retired = true;
    appended.duplicates = request.length - appended.accepted;
    return appended;
  });
}
