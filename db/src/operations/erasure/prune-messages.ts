import { TYPES_WITH_BODY } from '@muster/domain';
import { type RawBuilder, sql } from 'kysely';
import type { Database } from '../../connection/open-database.ts';
import { inErasure, recordErasure } from './in-erasure.ts';

const STEP_EVENTS = 10_000;

export interface Pruning {
  /** Messages at this position or earlier lose their bodies. */
  upTo: number;
  /** The time that the position stands for, for the record. */
  before: string;
  dryRun?: boolean;
  onProgress?(done: number, total: number): void;
}

export interface Pruned {
  messages: number;
  /** As stored, after compression. */
  bytes: number;
}

/** Drops the bodies of old messages, in short steps. The fold never reads them, so no view changes. */
export async function pruneMessages(db: Database, workspaceId: number, pruning: Pruning): Promise<Pruned> {
  const { upTo, before, dryRun, onProgress } = pruning;
  const bodiesAfter = (after: number): RawBuilder<unknown> => sql`
    events e, lateral (
      select ctid as place, pg_column_size(body) as bytes from messages
      where workspace_id = e.workspace_id and instance_id = e.instance_id and position = e.position limit 1
    ) body
    where e.workspace_id = ${workspaceId} and type = any (${TYPES_WITH_BODY})
      and position > ${after} and position <= ${Math.min(upTo, after + STEP_EVENTS)}`;

  const found = { messages: 0, bytes: 0 };
  const steps: number[] = [];
  for (let after = 0; after < upTo; after += STEP_EVENTS) {
    const { rows } = await sql<Pruned>`
      select count(*) as messages, coalesce(sum(bytes), 0) as bytes from ${bodiesAfter(after)}`.execute(db);
    const { messages, bytes } = rows[0] as Pruned;
    found.messages += messages;
    found.bytes += bytes;
    if (messages > 0) steps.push(after);
  }
  if (dryRun || found.messages === 0) return found;

  // The record comes first, so that a prune that is cut short has not gone unrecorded.
  await recordErasure(db, workspaceId, { kind: 'prune', events: found.messages, before });
  for (const after of steps) {
    onProgress?.(after, upTo);
    await inErasure(db, workspaceId, (erasure) =>
      sql`delete from messages where ctid = any (array(select place from ${bodiesAfter(after)}))`.execute(erasure),
    );
  }
  return found;
}
