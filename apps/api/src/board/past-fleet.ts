import { readProgress } from '@muster/db';
import { type AgentState, OWNER, Refusal, type Verdict } from '@muster/domain';
import { entriesFor, type Judged, RICH_RUNGS, renderAgent, viewTeam } from '@muster/payload';
import { readPastTeam } from '../past/past-team.ts';
import type { Workspace } from '../workspace/workspaces.ts';
import { type FleetReading, fieldsFor, readBack } from './fleet-reading.ts';

/** The log has no heartbeats, so silence there is no evidence that contact was lost. A disconnection is. */
function withoutGuess({ verdict, pulse }: Judged): Verdict {
  const bySilence = (verdict.activity === 'offline' || verdict.reason === 'no_contact') && !pulse?.disconnected;
  return bySilence ? { ...verdict, activity: 'unknown', reason: 'contact_unknown' } : verdict;
}

export async function pastFleet(workspace: Workspace, asOf: string, signal: AbortSignal): Promise<FleetReading> {
  const { db, id } = workspace;
  const states = new Map<string, AgentState>();
  const stateOf = (instanceId: string): AgentState => states.get(instanceId) as AgentState;
  const { members, moment, collisions, cards } = await readPastTeam(workspace, {
    asOf,
    signal,
    onMember: ({ instanceId }, state) => states.set(instanceId, state),
  });
  const view = viewTeam(OWNER, members, moment, 'all');
  for (const member of view.everyone) member.verdict = withoutGuess(member);
  return {
    db,
    scope: await readProgress(db, id),
    past: true,
    view,
    entriesOf: async (wanted, rungs) =>
      entriesFor(view, collisions, wanted, cards, fieldsFor(rungs)).map((entry) => {
        const { sections } = renderAgent(stateOf(entry.member.instanceId));
        return readBack(
          entry,
          (_, section) => sections.get(section)?.[RICH_RUNGS.indexOf(rungs[section] ?? 'full')] ?? '',
        );
      }),
    async membersOf(instanceIds) {
      if (!instanceIds.every((instanceId) => states.has(instanceId)))
        throw new Refusal('not_open_then', 'This agent was not on the roster at that time.');
      return view.everyone.filter(({ instanceId }) => instanceIds.includes(instanceId));
    },
    statesOf: async () => states,
  };
}
