import type { PresenceRow, WholeEvent } from '@muster/db';
import { count, LIMITS, timestamp } from '@muster/domain';
import { z } from 'zod';

/** An export is NDJSON: a header, `events` events in order, then `presence` lines. The counts show a file that was cut. */
export const FORMAT = 'muster-export';
/** Raise it when a line's shape changes, and keep reading the older shapes. */
export const FORMAT_VERSION = 1;

const id = z.string().max(LIMITS.idChars);
const instant = timestamp.transform(Date.parse);

export const headerLine = z.object({
  format: z.literal(FORMAT),
  version: z.int().min(1),
  workspace: z.string(),
  exportedAt: z.string().optional(),
  events: z.int().min(1),
  presence: count,
});
export type Header = z.infer<typeof headerLine>;

export const eventLine = z.object({
  position: z.int(),
  instanceId: id,
  id: id.optional(),
  hash: id.optional(),
  type: id,
  version: z.int().min(1),
  at: instant,
  recordedAt: instant,
  data: z.unknown().refine((data) => data !== undefined, 'is missing'),
  body: z.string().optional(),
});

export const presenceLine = z.object({
  presence: z.object({
    instanceId: id,
    seenAt: count,
    heartbeatAt: count,
    everySeconds: z.number().min(0),
    inboxAt: count,
  }),
});

export function writeEventLine(event: WholeEvent): string {
  const { position, instanceId, type, version, data, body } = event;
  const envelope = JSON.stringify({
    position,
    instanceId,
    id: event.id ?? undefined,
    hash: event.hash ?? undefined,
    type,
    version,
    at: new Date(event.at),
    recordedAt: new Date(event.recordedAt),
  });
  // The data is JSON already, in which a line break can only be spacing.
  const oneLine = data.replaceAll('\n', ' ');
  return `${envelope.slice(0, -1)},"data":${oneLine}${body === null ? '' : `,"body":${JSON.stringify(body)}`}}\n`;
}

export const writePresenceLine = (presence: PresenceRow): string => `${JSON.stringify({ presence })}\n`;
