import { z } from 'zod';
import { identifier, timestamp } from '../input/fields.ts';
import { isRecord, parseInput, quoted } from '../input/parse-input.ts';
import { LIMITS } from '../limits.ts';
import { Refusal, type Warning } from '../refusal.ts';
import { CATALOGUE, entryOf, type PilotEvent } from './catalogue.ts';

const eventSchemas = CATALOGUE.filter(({ writer }) => writer === 'pilot').map(({ type, data }) =>
  z.object({ type: z.literal(type), data, id: identifier.optional(), at: timestamp.optional() }),
);
const compiled = new Map<string, z.ZodType>(eventSchemas.map((schema) => [schema.shape.type.value, z.compile(schema)]));
const envelope = z.compile(z.object({ events: z.array(z.unknown()), sentAt: timestamp.optional() }));

export const pilotEventSchema = z.union(eventSchemas);

interface Report {
  events: PilotEvent[];
  sentAt?: string;
  warnings: Warning[];
}

function parseEvent(input: unknown, warnings: Warning[]): PilotEvent {
  if (!isRecord(input) || typeof input.type !== 'string') {
    throw new Refusal('invalid_field', 'type is missing; send an object such as {"type":"run.resumed","data":{}}.', {
      field: 'type',
    });
  }
  const schema = compiled.get(input.type);
  if (!schema) {
    const cause = entryOf(input.type) ? 'is written only by the server' : 'is not known';
    const remedy = `send one of ${[...compiled.keys()].join(', ')}`;
    throw new Refusal('unknown_event_type', `type ${quoted(input.type)} ${cause}; ${remedy}.`, { field: 'type' });
  }
  input.data ??= {};
  if (isRecord(input.data)) entryOf(input.type)?.trim?.(input.data);
  return parseInput(schema, input, warnings) as PilotEvent;
}

function unwrap(body: unknown): unknown {
  if (Array.isArray(body)) return { events: body };
  if (!isRecord(body) || !('type' in body)) return body;
  const { sentAt, ...event } = body;
  return { events: [event], sentAt };
}

/** Takes `{events, sentAt?}`, one bare event or an array, and gives validated, masked events or refuses them all. */
export function parseReport(body: unknown): Report {
  const warnings: Warning[] = [];
  const { events, sentAt } = parseInput(envelope, unwrap(body), warnings);
  if (events.length > LIMITS.eventsPerRequest) {
    const limit = LIMITS.eventsPerRequest;
    throw new Refusal('too_many_events', `events holds ${events.length}; send at most ${limit} a request.`);
  }
  const parsed = events.map((event, index) => {
    try {
      return parseEvent(event, warnings);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      throw new Refusal(error.code, `Event ${index}: ${error.message} Nothing was stored.`, {
        ...error.details,
        index,
      });
    }
  });
  return { events: parsed, sentAt, warnings };
}
