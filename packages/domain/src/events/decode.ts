import { z } from 'zod';
import { count } from './fields.ts';
import { pilotEventData } from './pilot-events.ts';
import { serverEventData } from './server-events.ts';

/** Raise it when the stored shape of any event changes, and upgrade the older shapes in `decodeEvent`. */
export const EVENT_VERSION = 1;

const tree = pilotEventData['tree.observed'].shape;

const storedEventData = {
  ...pilotEventData,
  ...serverEventData,
  // The body is stored apart, so that it can be pruned.
  'message.recorded': pilotEventData['message.recorded'].omit({ text: true }).extend({ chars: count }),
  // `stamp` is `modifiedAt` as sent: a corrected time shifts between snapshots and cannot show that a file is unchanged.
  'tree.observed': z.object({
    ...tree,
    files: z.array(tree.files.unwrap().element.extend({ stamp: z.string().optional() })).optional(),
  }),
};

export type EventType = keyof typeof storedEventData;
export const EVENT_TYPES = Object.keys(storedEventData) as EventType[];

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

export type EventOf<Type extends EventType> = Omit<StoredEvent, 'type' | 'data'> & {
  type: Type;
  data: z.infer<(typeof storedEventData)[Type]>;
};
export type LogEvent = { [Type in EventType]: EventOf<Type> }[EventType];

/** Limits and masks applied when an event was appended. Applying today's again would change what a replay gives. */
function shapeOnly(schema: z.core.$ZodType): z.ZodType {
  if (schema instanceof z.ZodString) return z.string();
  if (schema instanceof z.ZodOptional) return shapeOnly(schema.unwrap()).optional();
  if (schema instanceof z.ZodArray) return z.array(shapeOnly(schema.element));
  if (!(schema instanceof z.ZodObject)) return schema as z.ZodType;
  return z.object(Object.fromEntries(Object.entries(schema.shape).map(([key, field]) => [key, shapeOnly(field)])));
}

const shapes = new Map(Object.entries(storedEventData).map(([type, data]) => [type, z.compile(shapeOnly(data))]));

/** Throws for an event that no release of this version could have written. */
export function decodeEvent(stored: StoredEvent): LogEvent {
  const shape = shapes.get(stored.type);
  if (!shape) throw new Error(`unknown event type ${stored.type}`);
  const parsed = shape.safeParse(JSON.parse(stored.data));
  if (!parsed.success) throw new Error(z.prettifyError(parsed.error));
  const { position, instanceId, type, version, at, recordedAt } = stored;
  return { position, instanceId, type, version, at, recordedAt, data: parsed.data } as LogEvent;
}

export function instantOf(time: string): number {
  const instant = Date.parse(time);
  if (Number.isNaN(instant)) throw new Error('a time is not RFC 3339');
  return instant;
}

export const runIdOf = (event: LogEvent): string | undefined => ('runId' in event.data ? event.data.runId : undefined);
