import { loadAgents, readFleet, readMembers, readSections, type SectionRequest } from '@muster/db';
import { INITIAL_STATE, OWNER } from '@muster/domain';
import { entriesFor, inAttentionOrder, type PackedPulse, viewTeam } from '@muster/payload';
import { readCards } from '../reading/members.ts';
import type { Reading } from '../reading/read-current.ts';
import { toMember } from '../reading/team-cache.ts';
import { withCollisions } from '../reading/team-collisions.ts';
import { type FleetReading, fieldsFor, readBack } from './fleet-reading.ts';

export async function presentFleet(reading: Reading): Promise<FleetReading> {
  const { db, scope, moment } = reading;
  const view = viewTeam(OWNER, (await readFleet<PackedPulse>(db, scope)).map(toMember), moment, 'all');
  return {
    db,
    scope,
    past: false,
    view,
    async entriesOf(members, rungs) {
      const cards = await readCards(reading, members);
      const entries = await withCollisions(reading, OWNER, view.members, async (collisions) =>
        entriesFor(view, collisions, members, cards, fieldsFor(rungs)),
      );
      const requests: SectionRequest[] = members.flatMap(({ instanceId }) =>
        Object.entries(rungs).map(([section, rung]) => ({ instanceId, section, rung })),
      );
      const texts = await readSections(db, scope, requests);
      const stored = new Map(
        requests.map(({ section, instanceId }, index) => [`${section} ${instanceId}`, texts[index]]),
      );
      return entries.map((entry) => readBack(entry, (id, section) => stored.get(`${section} ${id}`) ?? ''));
    },
    membersOf: async (instanceIds) =>
      inAttentionOrder((await readMembers<PackedPulse>(db, scope, instanceIds)).map(toMember), moment.asOf),
    async statesOf(agents) {
      const instanceIds = agents.map(({ instanceId }) => instanceId);
      const stored = await loadAgents(db, scope, instanceIds);
      return new Map(instanceIds.map((instanceId) => [instanceId, stored.get(instanceId)?.state ?? INITIAL_STATE]));
    },
  };
}
