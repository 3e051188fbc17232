import type { AgentState } from '@muster/domain';
import type { Judged } from '@muster/payload';
import type { FleetReading, Rungs } from '../fleet-reading.ts';
import { questionOf } from '../question.ts';
import type { FleetAgent, Keyed } from '../replies.ts';

const IN_A_ROW: Rungs = { work: 'trimmed', repo: 'terse' };

function violationKinds({ acts }: AgentState): string[] | undefined {
  const open = acts.recent.filter(({ violation, position }) => violation && position > acts.acknowledged.position);
  return open.length > 0 ? [...new Set(open.map(({ kind }) => kind))] : undefined;
}

/** A Lead's entries, with what a person needs beside them: why an agent needs one, and a name that is its alone. */
export async function rowsOf(
  fleet: FleetReading,
  members: Judged[],
  { rungs = IN_A_ROW, label = fleet.view.label } = {},
): Promise<FleetAgent[]> {
  const entries = await fleet.entriesOf(members, rungs);
  const toExplain = members.filter(({ verdict, pulse }) => verdict.reason === 'needs_human' || pulse?.violations);
  const states = await fleet.statesOf(toExplain);
  return members.map((member, index) => {
    const { work, workOmitted, ...entry } = entries[index] as FleetAgent;
    const state = states.get(member.instanceId);
    return {
      ...entry,
      name: label(member),
      seq: member.seq,
      question: entry.reason === 'needs_human' && state ? questionOf(state)?.text : entry.question,
      answered: (entry.reason === 'question' && member.pulse?.pauseAnswered) || undefined,
      violationKinds: state && violationKinds(state),
    };
  });
}

export const bySeq = (agents: FleetAgent[]): Keyed<FleetAgent> =>
  Object.fromEntries(agents.map((agent) => [agent.seq, agent]));
