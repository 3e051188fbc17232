import {
  applyEffects,
  type Database,
  type EventEffects,
  effectsOfStored,
  holdLog,
  inErasure,
  type Rebuild,
  readProgress,
  recentRebuilds,
  recordErasure,
  restartRebuild,
  rewriteEvents,
  rewriteNotices,
  startRebuild,
  TABLES_OF_TEXT,
  vacuum,
  type WholeEvent,
  wholeEvents,
  wholeEventsAt,
} from '@muster/db';
import { completeRebuild } from '../rebuilds/complete-rebuild.ts';
import type { Eraser } from './eraser.ts';

type OnProgress = (done: number, total: number) => void;

export interface Findings {
  /** The last position searched. */
  head: number;
  /** Of the events with something to erase. */
  positions: number[];
  /** Of the events that hold a text in an identifier, which stays. */
  inIdentifiers: number[];
}

/** Searches here and not in SQL, so that a secret never reaches Postgres, or its log of statements. */
export async function findLeaks(
  db: Database,
  workspaceId: number,
  eraser: Eraser,
  onProgress?: OnProgress,
): Promise<Findings> {
  const { head } = await readProgress(db, workspaceId);
  const findings: Findings = { head, positions: [], inIdentifiers: [] };
  for await (const events of wholeEvents(db, workspaceId, { after: 0, upTo: head })) {
    for (const event of events) {
      const erased = eraser.eraseEvent(event);
      if (erased) findings.positions.push(event.position);
      if (eraser.survivesIn(erased ?? event)) findings.inIdentifiers.push(event.position);
    }
    onProgress?.(events.at(-1)?.position ?? 0, head);
  }
  return findings;
}

/**
 * Rewrites the log, records that, and starts a rebuild, all in one commit: whatever happens next, a worker clears the
 * views. Appends wait only while the events that came since the search are looked at. Gives how many it rewrote.
 */
export function eraseFromLog(db: Database, workspaceId: number, eraser: Eraser, findings: Findings): Promise<number> {
  return inErasure(db, workspaceId, async (erasure) => {
    const placings: EventEffects[] = [];
    let events = 0;
    async function rewrite(batches: AsyncIterable<WholeEvent[]>): Promise<void> {
      for await (const batch of batches) {
        const erased = batch.flatMap((event) => eraser.eraseEvent(event) ?? []);
        await rewriteEvents(erasure, workspaceId, erased);
        events += erased.length;
        // Only the roster holds text of the log's.
        for (const event of effectsOfStored(erased))
          placings.push({ ...event, effects: event.effects.filter(({ effect }) => effect === 'place') });
      }
    }
    await rewrite(wholeEventsAt(erasure, workspaceId, findings.positions));
    if (events === 0) return 0;
    await restartRebuild(erasure, workspaceId);
    const { head } = await readProgress(erasure, workspaceId);
    await rewrite(wholeEvents(erasure, workspaceId, { after: findings.head, upTo: head }));
    await rewrite(wholeEvents(erasure, workspaceId, { after: head, upTo: await holdLog(erasure, workspaceId) }));
    await applyEffects(erasure, workspaceId, placings);
    await recordErasure(erasure, workspaceId, { kind: 'redact', events });
    return events;
  });
}

/**
 * Views hold copies that are shortened, measured and digested, so they are rebuilt and not edited. It also finishes
 * for an earlier redaction that was cut short. Gives the rebuild that it waited for.
 */
export async function eraseFromViews(
  db: Database,
  workspaceId: number,
  eraser: Eraser,
  onProgress?: OnProgress,
): Promise<Rebuild | undefined> {
  const [newest] = await recentRebuilds(db, workspaceId);
  const isAbandoned = newest?.state === 'cancelled' || newest?.state === 'failed';
  const due = isAbandoned ? await startRebuild(db, workspaceId) : newest;
  const ended = due && (await completeRebuild(db, due, onProgress));
  await rewriteNotices(db, workspaceId, (json) => eraser.eraseJson(json));
  await vacuum(db, TABLES_OF_TEXT);
  return ended;
}
