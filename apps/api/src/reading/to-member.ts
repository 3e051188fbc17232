import type { TeamRow } from '@muster/db';
import { NO_PRESENCE } from '@muster/domain';
import { type Member, type PackedPulse, unpackPulse } from '@muster/payload';

export function toMember([
  instanceId,
  name,
  supervisorId,
  seq,
  pulse,
  claims,
  seenAt,
  heartbeatAt = 0,
  everySeconds = 0,
]: TeamRow<PackedPulse>): Member {
  const presence = seenAt === undefined ? NO_PRESENCE : { seenAt, heartbeatAt, everySeconds };
  return { instanceId, name, supervisorId, seq, presence, pulse: pulse ? unpackPulse(pulse) : undefined, claims };
}
