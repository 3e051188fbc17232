import { z } from 'zod';
import type { Logged } from '../state/draft.ts';
import { CATALOGUE, type EventType, entryOf, type StoredData } from './catalogue.ts';

/** Raise it when the stored shape of any event changes, and give that event an `upgrade`. */
export const EVENT_VERSION = 1;

/** An event as the log holds it, with times in milliseconds. */
export interface StoredEvent {
  position: number;
  instanceId: string;
  type: string;
  version: number;
  at: number;
  recordedAt: number;
  data: string;
}

export type LogEvent = {
  [Type in EventType]: Logged<StoredData<Type>> & { type: Type; instanceId: string; version: number };
}[EventType];

/** Limits and masks applied when an event was appended. Applying today's again would change what a replay gives. */
function shapeOnly(schema: z.core.$ZodType): z.ZodType {
  if (schema instanceof z.ZodString) return z.string();
  if (schema instanceof z.ZodOptional) return shapeOnly(schema.unwrap()).optional();
  if (schema instanceof z.ZodArray) return z.array(shapeOnly(schema.element));
  if (!(schema instanceof z.ZodObject)) return schema as z.ZodType;
  return z.object(Object.fromEntries(Object.entries(schema.shape).map(([key, field]) => [key, shapeOnly(field)])));
}

const shapes = new Map<string, z.ZodType>(
  CATALOGUE.map(({ type, data, stored }) => [type, z.compile(shapeOnly(stored?.data ?? data))]),
);

/** Throws for an event that no release of this version could have written. */
export function decodeEvent(stored: StoredEvent): LogEvent {
  const { position, instanceId, type, version, at, recordedAt } = stored;
  const shape = shapes.get(type);
  if (!shape) throw new Error(`unknown event type ${type}`);
  const upgrade = version < EVENT_VERSION ? entryOf(type)?.upgrade : null;
  const data: unknown = JSON.parse(stored.data);
  const parsed = shape.safeParse(upgrade ? upgrade(data, version) : data);
  if (!parsed.success) throw new Error(z.prettifyError(parsed.error));
  return { position, instanceId, type, version, at, recordedAt, data: parsed.data } as LogEvent;
}
