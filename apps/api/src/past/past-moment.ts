import { type Database, positionAt, readProgress, recordedTimeOf } from '@muster/db';
import { parseInput, Refusal, timestamp, type Warning } from '@muster/domain';
import type { Moment } from '@muster/payload';

/** A caller's "now" may be this far ahead of the server's without comment. */
const CLOCK_SLACK_MS = 2000;

const REPLAYED: Warning = {
  code: 'replayed',
  message:
    'The past, from the log, which has no heartbeats or inbox polls: contact (canWork, offline, no_contact) goes by events alone. Repeat asOf with a cursor.',
};
const NOT_YET: Warning = { code: 'as_of_future', message: 'asOf is in the future, so this is as of now.' };

const UNIT_MS: Record<string, number> = { s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000, w: 604_800_000 };
const AGE = /^(\d{1,6}(?:\.\d+)?) ?(s|secs?|seconds?|m|mins?|minutes?|h|hrs?|hours?|d|days?|w|weeks?)(?: ago)?$/;

/** The instant that an age such as `12h`, or an RFC 3339 time, stands for. */
export function instantMeant(typed: string, now: number, field: string): number {
  const text = typed.trim();
  const [, amount, unit = ''] = AGE.exec(text.toLowerCase()) ?? [];
  if (amount) return Math.max(0, Math.round(now - Number(amount) * (UNIT_MS[unit.charAt(0)] ?? 0)));
  if (/^\d{4}-/.test(text)) return Math.max(0, Date.parse(parseInput(timestamp, text, [], field)));
  const message = `${field} is not an RFC 3339 time, an age or a position; write it like 2026-08-11T01:53:00Z, 12h or 412.`;
  throw new Refusal('invalid_field', message, { field });
}

/** The moment that a position, an age, or an RFC 3339 time on the server's clock stands for. */
export async function pastMoment(db: Database, workspaceId: number, asOf: string, field = 'asOf'): Promise<Moment> {
  const { head, now } = await readProgress(db, workspaceId);
  if (/^\s*-?\d+\s*$/.test(asOf)) {
    const position = Number(asOf);
    if (position < 0 || position > head) {
      const message = `${field} is outside the log; send a position from 0 to ${head}, or a time like 2026-08-11T01:53:00Z.`;
      throw new Refusal('invalid_field', message, { field });
    }
    const recordedAt = await recordedTimeOf(db, workspaceId, Math.max(1, position));
    return { asOf: recordedAt ?? now, position, warnings: [REPLAYED] };
  }
  const asked = instantMeant(asOf, now, field);
  const time = Math.min(asked, now);
  const warnings = asked > now + CLOCK_SLACK_MS ? [REPLAYED, NOT_YET] : [REPLAYED];
  return { asOf: time, position: await positionAt(db, workspaceId, time), warnings };
}
