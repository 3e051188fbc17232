import type { TeamRow } from '@muster/db';
import { type Member, type PackedPulse, unpackPulse } from '@muster/payload';

export function toMember(row: TeamRow<PackedPulse>): Member {
  return { ...row, pulse: row.pulse ? unpackPulse(row.pulse) : undefined };
}
