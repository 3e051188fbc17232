import { hash as digest } from 'node:crypto';
import type { CorrectTime, EstimateCost } from '../events/define-event.ts';
import type { Effect } from '../events/effects.ts';
import { isRecord } from '../input/parse-input.ts';
import { differByMasking } from '../text/clean.ts';
import { effectsOf, entryOf, type PilotEvent, type ServerEvent } from './catalogue.ts';

/** Below this, the gap between `sentAt` and arrival is the network's, not a wrong clock's. */
const LEAST_SKEW_MS = 1000;

/** An event ready to append: all that a replay must not work out again is fixed here. */
export interface NewEvent {
  instanceId: string;
  type: string;
  data: string;
  id?: string;
  /** Of the content as sent; only an event with an `id` has one. */
  hash?: string;
  /** What `hash` was taken of. */
  sent?: { at: string | undefined; data: string };
  /** Absent means the time of the append. */
  at?: number;
  body?: string;
  effects: Effect[];
}

/** Moves a sender's times onto the server's clock, and never past it. */
export function clockCorrection(sentAt: string | undefined, now: number): CorrectTime {
  const gap = sentAt === undefined ? 0 : now - Date.parse(sentAt);
  const skew = Math.abs(gap) < LEAST_SKEW_MS ? 0 : gap;
  return (time) => Math.max(0, Math.min(now, Date.parse(time) + skew));
}

const hashOf = (type: string, at: string | undefined, data: string): string =>
  digest('sha256', `${type} ${at ?? ''} ${data}`, 'base64').slice(0, 22);

export function preparePilotEvent(
  instanceId: string,
  event: PilotEvent,
  correct: CorrectTime,
  estimate?: EstimateCost,
): NewEvent {
  const { type, id, at } = event;
  const sent = JSON.stringify(event.data);
  const { data, body } = entryOf(type).stored?.from(event.data, correct, estimate) ?? { data: event.data };
  return {
    instanceId,
    type,
    data: data === event.data ? sent : JSON.stringify(data),
    id,
    hash: id && hashOf(type, at, sent),
    sent: { at, data: sent },
    at: at === undefined ? undefined : correct(at),
    body,
    effects: effectsOf({ type, data }),
  };
}

function wordedAs(sent: unknown, stored: unknown): unknown {
  if (typeof sent === 'string') return typeof stored === 'string' && differByMasking(sent, stored) ? stored : sent;
  if (Array.isArray(sent)) return sent.map((item, index) => wordedAs(item, Array.isArray(stored) && stored[index]));
  if (!isRecord(sent) || !isRecord(stored)) return sent;
  return Object.fromEntries(Object.entries(sent).map(([key, value]) => [key, wordedAs(value, stored[key])]));
}

/**
 * A hash covers masked text, and an earlier release may have masked the same event otherwise. This gives a resent event
 * the hash that it has in the stored wording.
 */
export function hashedAsStored(event: NewEvent, stored: { data: object; body: string | null }): NewEvent {
  if (!event.sent) return event;
  const data = wordedAs(JSON.parse(event.sent.data), { text: stored.body, ...stored.data });
  return { ...event, hash: hashOf(event.type, event.sent.at, JSON.stringify(data)) };
}

export function prepareServerEvent(instanceId: string, event: ServerEvent): NewEvent {
  return { instanceId, type: event.type, data: JSON.stringify(event.data), effects: effectsOf(event) };
}
