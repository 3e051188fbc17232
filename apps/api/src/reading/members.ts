import { readSummaries } from '@muster/db';
import { LIMITS } from '@muster/domain';
import { type Card, type Member, type Pulse, type TeamView, unpackCard, viewTeam } from '@muster/payload';
import type { Reading } from './read-current.ts';
import { readMembersUnder } from './team-cache.ts';

/** An agent that has not read its inbox for this long is not listening for orders. */
export const LISTENING_MS = LIMITS.pollMs * 1.5;

export async function readTeamView(
  { db, scope, moment }: Reading,
  leadId: string,
  within?: 'direct' | 'all',
): Promise<TeamView> {
  const { members, label } = await readMembersUnder(db, scope, leadId);
  return viewTeam(leadId, members, moment, within, label);
}

export const idsOf = (agents: { instanceId: string }[]): string[] => agents.map(({ instanceId }) => instanceId);

/** The team cache keeps a member's pulse until the member changes, and so its card is kept for as long. */
const keptCards = new WeakMap<Pulse, Card>();

export async function readCards({ db, scope }: Reading, members: Member[]): Promise<Map<string, Card>> {
  const unread = members.filter(({ pulse }) => pulse && !keptCards.has(pulse));
  const packed = await readSummaries(db, scope, 'card', idsOf(unread));
  const cards = new Map<string, Card>();
  for (const { instanceId, pulse } of members) {
    if (!pulse) continue;
    const text = packed.get(instanceId);
    if (text !== undefined) keptCards.set(pulse, unpackCard(text));
    const card = keptCards.get(pulse);
    if (card) cards.set(instanceId, card);
  }
  return cards;
}
