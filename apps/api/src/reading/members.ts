import { readSummaries, readTeam, type TeamRow } from '@muster/db';
import { NO_PRESENCE } from '@muster/domain';
import {
  type Card,
  type Member,
  type PackedPulse,
  type TeamView,
  unpackCard,
  unpackPulse,
  viewTeam,
} from '@muster/payload';
import type { Reading } from './read-current.ts';

export function toMember([
  instanceId,
  name,
  supervisorId,
  seq,
  pulse,
  seenAt,
  heartbeatAt = 0,
  everySeconds = 0,
]: TeamRow<PackedPulse>): Member {
  const presence = seenAt === undefined ? NO_PRESENCE : { seenAt, heartbeatAt, everySeconds };
  return { instanceId, name, supervisorId, seq, presence, pulse: pulse ? unpackPulse(pulse) : undefined };
}

export async function readTeamView(
  { db, scope, moment }: Reading,
  leadId: string,
  within?: 'direct' | 'all',
): Promise<TeamView> {
  return viewTeam(leadId, (await readTeam<PackedPulse>(db, scope, leadId)).map(toMember), moment, within);
}

export const idsOf = (agents: { instanceId: string }[]): string[] => agents.map(({ instanceId }) => instanceId);

export async function readCards({ db, scope }: Reading, members: Member[]): Promise<Map<string, Card>> {
  const packed = await readSummaries(db, scope, 'card', idsOf(members));
  return new Map([...packed].map(([instanceId, card]) => [instanceId, unpackCard(card)]));
}
