import { loadAgents, readFleet, readMembers, readSections, type SectionRequest } from '@muster/db';
import { INITIAL_STATE } from '@muster/domain';
import { entriesFor, inAttentionOrder, type PackedPulse, viewTeam } from '@muster/payload';
import { agentNotFound } from '../access/access.ts';
import { readCards } from '../reading/members.ts';
import type { Reading } from '../reading/read-current.ts';
import { toMember } from '../reading/team-cache.ts';
import { withCollisions } from '../reading/team-collisions.ts';
import { type FleetReading, fieldsFor, OWNER, readBack } from './fleet-reading.ts';

export async function presentFleet(reading: Reading): Promise<FleetReading> {
  const { db, scope, moment } = reading;
  const view = viewTeam(OWNER, (await readFleet<PackedPulse>(db, scope)).map(toMember), moment, 'all');
  return {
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
    async find(instanceId) {
      const rows = await readMembers<PackedPulse>(db, scope, [instanceId]);
      const [member] = inAttentionOrder(rows.map(toMember), moment.asOf);
      if (!member) throw agentNotFound('instanceId', instanceId);
      const stored = await loadAgents(db, scope, [instanceId]);
      return { member, state: stored.get(instanceId)?.state ?? INITIAL_STATE };
    },
  };
}
