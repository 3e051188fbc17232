import { hash as digest } from 'node:crypto';
import { countChars } from '../text/shorten.ts';
import type { EventOf } from './decode.ts';
import type { PilotData, PilotEvent } from './pilot-events.ts';
import type { ServerEvent } from './server-events.ts';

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
  /** Absent means the time of the append. */
  at?: number;
  body?: string;
}

type Correct = (time: string) => number;

/** Moves a sender's times onto the server's clock, and never past it. */
export function clockCorrection(sentAt: string | undefined, now: number): Correct {
  const gap = sentAt === undefined ? 0 : now - Date.parse(sentAt);
  const skew = Math.abs(gap) < LEAST_SKEW_MS ? 0 : gap;
  return (time) => Math.max(0, Math.min(now, Date.parse(time) + skew));
}

function correctTree(tree: PilotData<'tree.observed'>, correct: Correct): EventOf<'tree.observed'>['data'] {
  const files = tree.files?.map((file) => {
    if (file.modifiedAt === undefined) return file;
    const corrected = correct(file.modifiedAt);
    if (corrected === Date.parse(file.modifiedAt)) return file;
    return { ...file, modifiedAt: new Date(corrected).toISOString(), stamp: file.modifiedAt };
  });
  return files?.some((file, index) => file !== tree.files?.[index]) ? { ...tree, files } : tree;
}

export function preparePilotEvent(instanceId: string, event: PilotEvent, correct: Correct): NewEvent {
  const { type, id, at } = event;
  const sent = JSON.stringify(event.data);
  const hash = id && digest('sha256', `${type} ${at ?? ''} ${sent}`, 'base64').slice(0, 22);
  const prepared: NewEvent = { instanceId, type, data: sent, id, hash, at: at === undefined ? undefined : correct(at) };
  if (event.type === 'message.recorded') {
    const { text, ...rest } = event.data;
    prepared.data = JSON.stringify({ ...rest, chars: countChars(text) });
    prepared.body = text;
  } else if (event.type === 'tree.observed') {
    const tree = correctTree(event.data, correct);
    if (tree !== event.data) prepared.data = JSON.stringify(tree);
  }
  return prepared;
}

export function prepareServerEvent(instanceId: string, event: ServerEvent): NewEvent {
  return { instanceId, type: event.type, data: JSON.stringify(event.data) };
}
