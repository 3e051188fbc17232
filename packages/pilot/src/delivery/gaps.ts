import { randomUUID } from 'node:crypto';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { namesIn } from '../system/files.ts';
import { readJson } from '../system/json-file.ts';
import type { SpoolAgent } from './parcels.ts';
import type { StampedEvent } from './stamp.ts';

const REASONS = {
  overflow: 'Its spool was full, so events were dropped.',
  damaged: 'A file of its spool was damaged.',
  refused: "The server refused some of its events; see spool-losses.ndjson in its machine's data folder.",
  unsaved: 'Its data folder could not be written, so events could not be kept.',
};

type Cause = keyof typeof REASONS;

/** A loss that the Lead has yet to hear of. Its file's name says all, since a full disk still takes an empty file. */
export interface Gap {
  name: string;
  file: string;
  agentKey: string;
  cause: Cause;
  /** 0 where the number of events is unknown. */
  count: number;
  id: string;
}

const GAP_NAME = /^(\w+)-(overflow|damaged|refused|unsaved)-(\d+)-([\w-]+)\.gap$/;

/** Never throws. Gives the file, which may be missing or empty. */
export function noteGap(folder: string, agentKey: string, cause: Cause, count: number, agent?: SpoolAgent): string {
  const file = join(folder, `${agentKey}-${cause}-${count}-${randomUUID()}.gap`);
  try {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    writeFileSync(file, agent ? JSON.stringify(agent) : '', { mode: 0o600 });
  } catch {
    // There is nowhere else to say it.
  }
  return file;
}

export function listGaps(folder: string): Gap[] {
  return namesIn(folder).flatMap((name) => {
    const [, agentKey, cause, count, id] = GAP_NAME.exec(name) ?? [];
    return agentKey && id
      ? { name, file: join(folder, name), agentKey, cause: cause as Cause, count: Number(count), id }
      : [];
  });
}

/** A gap that names no agent waits for that agent's next events. */
export const agentOfGap = ({ file }: Gap): SpoolAgent | undefined => readJson(file);

export const gapEvent = ({ id, cause, count }: Gap): StampedEvent => ({
  type: 'events.lost',
  id,
  at: new Date().toISOString(),
  data: { reason: REASONS[cause], count: count || undefined },
});
