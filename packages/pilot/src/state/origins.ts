import { rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { namesIn, readText, writeWhole } from '../system/files.ts';
import { fingerprint } from '../system/fingerprint.ts';
import { type Seat, Seats } from './seats.ts';

/** Where a conversation began. Its `cwd` moves, and its seat must not. */
export interface Origin {
  checkout: string;
  serverKey: string;
}

const KEPT_FOR_MS = 90 * 86_400_000;

const originFile = (dir: string, sessionId: string): string => join(dir, 'sessions', fingerprint(sessionId));

export const readOrigin = (dir: string, sessionId: string): Origin | undefined => originIn(originFile(dir, sessionId));

export const listOrigins = (dir: string): Origin[] =>
  namesIn(join(dir, 'sessions')).flatMap((name) => originIn(join(dir, 'sessions', name)) ?? []);

function originIn(file: string): Origin | undefined {
  const [serverKey, ...path] = readText(file)?.split('\n') ?? [];
  return serverKey && path.length > 0 ? { serverKey, checkout: path.join('\n') } : undefined;
}

export function writeOrigin(dir: string, sessionId: string, { serverKey, checkout }: Origin): void {
  writeWhole(originFile(dir, sessionId), `${serverKey}\n${checkout}`);
}

export function forgetOldOrigins(dir: string): void {
  for (const name of namesIn(join(dir, 'sessions'))) {
    const file = join(dir, 'sessions', name);
    const writtenAt = statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? Infinity;
    if (Date.now() - writtenAt > KEPT_FOR_MS) rmSync(file, { force: true });
  }
}

/** The seat that a conversation holds, if it holds one, and where that is. */
export function seatOfSession(dir: string, sessionId: string): (Seat & Origin) | undefined {
  const origin = readOrigin(dir, sessionId);
  const seat = origin && new Seats(dir, origin.checkout, origin.serverKey).find(sessionId);
  return seat && { ...seat, ...origin };
}
