import { type AgentState, Refusal } from '@muster/domain';
import { entriesFor, RICH_RUNGS, renderAgent, viewTeam } from '@muster/payload';
import { readPastTeam } from '../past/past-team.ts';
import type { Workspace } from '../workspace/workspaces.ts';
import { type FleetReading, fieldsFor, OWNER, readBack } from './fleet-reading.ts';

export async function pastFleet({ db, id }: Workspace, asOf: string, signal: AbortSignal): Promise<FleetReading> {
  const states = new Map<string, AgentState>();
  const stateOf = (instanceId: string): AgentState => states.get(instanceId) as AgentState;
  const { members, moment, collisions, cards } = await readPastTeam(db, id, {
    asOf,
    signal,
    onMember: ({ instanceId }, state) => states.set(instanceId, state),
  });
  const view = viewTeam(OWNER, members, moment, 'all');
  return {
    view,
    entriesOf: async (wanted, rungs) =>
      entriesFor(view, collisions, wanted, cards, fieldsFor(rungs)).map((entry) => {
        const { sections } = renderAgent(stateOf(entry.member.instanceId));
        return readBack(
          entry,
          (_, section) => sections.get(section)?.[RICH_RUNGS.indexOf(rungs[section] ?? 'full')] ?? '',
        );
      }),
    async find(instanceId) {
      const member = view.everyone.find((each) => each.instanceId === instanceId);
      if (member) return { member, state: stateOf(instanceId) };
      throw new Refusal('agent_not_found', 'This agent was not on the roster at that time.');
    },
  };
}
