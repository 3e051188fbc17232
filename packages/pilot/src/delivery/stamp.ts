import { randomUUID } from 'node:crypto';
import { cleanProse, LIMITS, maskPath, type PilotEvent, storable } from '@muster/domain';

export type StampedEvent = PilotEvent & { id: string; at: string };

const IDENTIFIERS = new Set(['runId', 'continues', 'orderId', 'hash', 'head', 'snapshotId', 'base', 'changedBy']);

function clean(key: string, value: unknown, inPathList: boolean): unknown {
  if (typeof value !== 'string' || IDENTIFIERS.has(key)) return value;
  if (inPathList || key === 'path' || key === 'from') return maskPath(storable(value));
  return cleanProse(value, key === 'text' ? LIMITS.messageChars : LIMITS.proseChars);
}

/** Fixes an event's id, time and text for good: every later attempt sends the same thing. */
export function stamp(event: PilotEvent): StampedEvent {
  const pathLists: unknown[] = event.type === 'tree.observed' ? [event.data.removed, event.data.discarded] : [];
  const data = JSON.stringify(event.data ?? {}, function (this: unknown, key, value) {
    return clean(key, value, pathLists.includes(this));
  });
  return {
    type: event.type,
    id: event.id ?? randomUUID(),
    at: event.at ?? new Date().toISOString(),
    data: JSON.parse(data),
  };
}

/** In the order in which a full spool gives them up. */
export const WORTHS = ['routine', 'vital', 'act'] as const;
export type Worth = (typeof WORTHS)[number];

/** Later events say nearly the same as these. */
function isRoutine(event: PilotEvent): boolean {
  if (event.type === 'tree.observed') return event.data.baseline !== true;
  return event.type === 'run.progressed' || event.type === 'usage.reported';
}

export function worthOf(events: PilotEvent[]): Worth {
  if (events.some(({ type }) => type === 'act.recorded' || type === 'events.lost')) return 'act';
  return events.every(isRoutine) ? 'routine' : 'vital';
}
