import { readSummaries } from '@muster/db';
import { LIMITS } from '@muster/domain';
import { type Card, type Member, type TeamView, unpackCard, viewTeam } from '@muster/payload';
import type { Reading } from './read-current.ts';
import { readMembersUnder } from './team-cache.ts';

/** An agent that has not read its inbox for this long is not listening for orders. */
export const LISTENING_MS = LIMITS.pollMs * 1.5;

export async function readTeamView(
  { db, scope, moment }: Reading,
  leadId: string,
  within?: 'direct' | 'all',
): Promise<TeamView> {
  return viewTeam(leadId, await readMembersUnder(db, scope, leadId), moment, within);
}

export const idsOf = (agents: { instanceId: string }[]): string[] => agents.map(({ instanceId }) => instanceId);

export async function readCards({ db, scope }: Reading, members: Member[]): Promise<Map<string, Card>> {
  const packed = await readSummaries(db, scope, 'card', idsOf(members));
  return new Map([...packed].map(([instanceId, card]) => [instanceId, unpackCard(card)]));
}
