import { randomUUID } from 'node:crypto';
import { cleanProse, LIMITS, type PilotEvent } from '@muster/domain';

export type StampedEvent = PilotEvent & { id: string; at: string };

const IDENTIFIERS = new Set(['runId', 'continues', 'orderId', 'hash', 'head']);
const MAX_CHARS: Record<string, number> = { text: LIMITS.messageChars, path: Infinity, from: Infinity };

/** Fixes an event's id, time and text for good: every later attempt sends the same thing. */
export function stamp(event: PilotEvent): StampedEvent {
  const data = JSON.stringify(event.data ?? {}, (key, value) =>
    typeof value === 'string' && !IDENTIFIERS.has(key) ? cleanProse(value, MAX_CHARS[key] ?? LIMITS.proseChars) : value,
  );
  return {
    type: event.type,
    id: event.id ?? randomUUID(),
    at: event.at ?? new Date().toISOString(),
    data: JSON.parse(data),
  };
}

/** What a full spool gives up first, because later events say nearly the same. */
export function isRoutine(event: PilotEvent): boolean {
  if (event.type === 'tree.observed') return event.data.baseline !== true;
  return event.type === 'run.progressed' || event.type === 'usage.reported';
}
