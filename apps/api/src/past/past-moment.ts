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

/** The moment that a position, or an RFC 3339 time on the server's clock, stands for. */
export async function pastMoment(db: Database, workspaceId: number, asOf: string): Promise<Moment> {
  const { head, now } = await readProgress(db, workspaceId);
  if (/^\s*-?\d+\s*$/.test(asOf)) {
    const position = Number(asOf);
    if (position < 0 || position > head) {
      const message = `asOf is outside the log; send a position from 0 to ${head}, or a time like 2026-08-11T01:53:00Z.`;
      throw new Refusal('invalid_field', message, { field: 'asOf' });
    }
    const recordedAt = await recordedTimeOf(db, workspaceId, Math.max(1, position));
    return { asOf: recordedAt ?? now, position, warnings: [REPLAYED] };
  }
  const asked = Date.parse(parseInput(timestamp, asOf.trim(), [], 'asOf'));
  const time = Math.min(asked, now);
  const warnings = asked > now + CLOCK_SLACK_MS ? [REPLAYED, NOT_YET] : [REPLAYED];
  return { asOf: time, position: await positionAt(db, workspaceId, time), warnings };
}
