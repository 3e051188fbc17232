import { type Effect, effectsOf, entryOf, hasEffects, type StoredEvent, tryDecode } from '@muster/domain';
import { sql } from 'kysely';
import type { Database } from '../connection/open-database.ts';

export interface EventEffects {
  position: number;
  instanceId: string;
  effects: Effect[];
}

/** The effects of stored events, as their append had them. One that cannot be read has none, as in the fold. */
export function effectsOfStored(events: StoredEvent[]): EventEffects[] {
  const opened = new Set<string>();
  return events.flatMap((stored) => {
    const entry = entryOf(stored.type);
    const event = entry && hasEffects(entry) ? tryDecode(stored) : undefined;
    if (!event || 'error' in event) return [];
    const { position, instanceId } = event;
    const effects = effectsOf(event).filter(
      (each) => each.effect !== 'open' || opened.size < opened.add(`${instanceId}\0${each.runId}`).size,
    );
    return effects.length > 0 ? { position, instanceId, effects } : [];
  });
}

/** Changes the command tables for events that are in the log already. Give them in the log's order. */
export async function applyEffects(db: Database, workspaceId: number, due: EventEffects[]): Promise<void> {
  if (due.length > 0) await sql`select apply_effects(${workspaceId}, 0, ${JSON.stringify(due)})`.execute(db);
}
