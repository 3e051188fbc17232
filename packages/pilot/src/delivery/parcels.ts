import { randomUUID } from 'node:crypto';
import { renameSync, unlinkSync } from 'node:fs';
import { join } from 'node:path';
import { namesIn, readText, unlessMissing, writeWhole } from '../system/files.ts';
import { fingerprint } from '../system/fingerprint.ts';
import { readJson } from '../system/json-file.ts';
import { type StampedEvent, type Worth, worthOf } from './stamp.ts';

export interface SpoolAgent {
  instanceId: string;
  name: string;
}

/** One file of events. Its name holds all that ordering and bounding need, so neither opens it. */
export interface Parcel {
  name: string;
  file: string;
  /** Microseconds since the epoch, raised where the clock went back. */
  order: number;
  agentKey: string;
  events: number;
  bytes: number;
  worth: Worth;
}

export interface Contents {
  agent: SpoolAgent;
  events: StampedEvent[];
}

const PARCEL_NAME = /^(\d{16})-(\w+)-(\d+)-(\d+)-(routine|vital|act)-\w+\.json$/;
/** Small enough for a slow line to carry within a hook's second, or a long spool would never drain. */
const REQUEST = { events: 500, bytes: 128 * 1024 };

export function listParcels(folder: string): Parcel[] {
  return namesIn(folder).flatMap((name) => {
    const [, order, agentKey, events, bytes, worth] = PARCEL_NAME.exec(name) ?? [];
    if (!agentKey) return [];
    const sizes = { order: Number(order), events: Number(events), bytes: Number(bytes) };
    return { name, file: join(folder, name), agentKey, worth: worth as Worth, ...sizes };
  });
}

export function writeParcel(folder: string, order: number, contents: Contents): void {
  const text = JSON.stringify(contents);
  const name = [
    String(order).padStart(16, '0'),
    fingerprint(contents.agent.instanceId),
    contents.events.length,
    Buffer.byteLength(text),
    worthOf(contents.events),
    randomUUID().slice(0, 8),
  ].join('-');
  writeWhole(join(folder, `${name}.json`), text);
}

/** Undefined once another process has sent it. Throws a SyntaxError for a file that a power cut left short. */
export function readParcel(parcel: Parcel): Contents | undefined {
  const text = readText(parcel.file);
  return text === undefined ? undefined : JSON.parse(text);
}

export const agentOfParcel = ({ file }: Parcel): SpoolAgent | undefined => readJson<Contents>(file)?.agent;

export const removeFile = ({ file }: { file: string }): void => unlessMissing(() => unlinkSync(file));

export const moveFile = ({ file, name }: { file: string; name: string }, folder: string): void =>
  unlessMissing(() => renameSync(file, join(folder, name)));

/** Groups items, in order, into loads that one request can carry. */
export function inLoads<Item>(items: Item[], sizeOf: (item: Item) => { events: number; bytes: number }): Item[][] {
  const loads: Item[][] = [];
  let room = { events: 0, bytes: 0 };
  for (const item of items) {
    const { events, bytes } = sizeOf(item);
    if (events > room.events || bytes > room.bytes) {
      loads.push([]);
      room = REQUEST;
    }
    loads.at(-1)?.push(item);
    room = { events: room.events - events, bytes: room.bytes - bytes };
  }
  return loads;
}
