import { type Database, readLogPage, readMilestones } from '@muster/db';
import { type AgentState, classOf, openStretchOf, SECTIONS } from '@muster/domain';
import { type StatusEntry, wholeSeconds } from '@muster/payload';
import { dated, type FleetReading, type Rungs } from './fleet-reading.ts';
import type { AgentReply, DirtyFile } from './replies.ts';
import { traceTimeline } from './timeline.ts';

const IN_FULL: Rungs = Object.fromEntries(SECTIONS.map((section) => [section, 'full']));

/** All of them, where a Lead's entry lists twenty. */
function dirtyFiles(state: AgentState, objectives: Map<string, string>): DirtyFile[] {
  const checkout = state.repo;
  if (!checkout?.snapshot || checkout.failure) return [];
  const stretch = openStretchOf(state);
  return checkout.snapshot.files.map((file) => {
    const fileClass = classOf(file, checkout, stretch);
    return {
      path: file.path,
      status: file.status,
      class: fileClass,
      dirtySince: wholeSeconds(file.dirtySince),
      lastChangedAt: wholeSeconds(file.lastChangedAt),
      runId: file.runId,
      objective: file.runId && objectives.get(file.runId),
      workItem: file.workKey,
      inherited: (fileClass === 'inProgress' && file.inherited) || undefined,
    };
  });
}

async function latestAnswer(db: Database, workspaceId: number, { core }: AgentState): Promise<AgentReply['answer']> {
  const { answerAt } = core.messages;
  const [message] = answerAt ? await readLogPage(db, workspaceId, { after: answerAt - 1, limit: 1 }) : [];
  return message && { at: message.at.toISOString(), text: message.body };
}

export async function readAgentPage(
  db: Database,
  workspaceId: number,
  fleet: FleetReading,
  instanceId: string,
): Promise<AgentReply> {
  const { member, state } = await fleet.find(instanceId);
  const { everyone, moment } = fleet.view;
  const [agent] = (await fleet.entriesOf([member], IN_FULL)) as [StatusEntry];
  const { timeline, objectives } = traceTimeline(await readMilestones(db, workspaceId, instanceId, moment.position));
  return {
    ...dated(fleet.view),
    agent,
    closed: state.core.closed === true,
    supervisorName: everyone.find((each) => each.instanceId === member.supervisorId)?.name,
    subordinates: everyone.filter((each) => each.supervisorId === instanceId).length,
    files: dirtyFiles(state, objectives),
    answer: await latestAnswer(db, workspaceId, state),
    timeline,
  };
}
