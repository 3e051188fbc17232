import { createHash } from 'node:crypto';
import { type BacklogGoal, findOrders, readGoals, readMembers, readSubtree } from '@muster/db';
import { type Named, quoted, Refusal, type Run } from '@muster/domain';
import {
  inAttentionOrder,
  type Judged,
  type Labeller,
  labellerFor,
  type PackedPulse,
  type Subject,
} from '@muster/payload';
import { stillWaits } from '../../reading/backlog.ts';
import { idsOf, readTeamView } from '../../reading/members.ts';
import type { Reading } from '../../reading/read-current.ts';
import { toMember } from '../../reading/team-cache.ts';
import { findRuns } from '../find-runs.ts';
import { findSubordinates, isClosed } from '../find-subordinate.ts';
import type { ToolCall } from '../tool.ts';

export interface Choice {
  instanceIds?: string[];
  batch?: string;
  runIds?: string[];
}

export interface RunSubject extends Subject {
  run?: Run;
  /** The run has ended, and a prompt for it waits in the inbox. */
  prompted?: boolean;
}

export interface Chosen {
  subjects: RunSubject[];
  /** Where nobody was named: those of `subjects` that call the Lead's tools and have no team of their own to lead. */
  mayBeCaller?: RunSubject[];
  /** The chosen goals that have no agent: those in a backlog, and those withdrawn from one. */
  goals: BacklogGoal[];
  label: Labeller;
  /** The same for every call that makes the same choice. */
  selection: string;
}

export function batchNotFound(batch: string): Refusal {
  return new Refusal(
    'batch_not_found',
    `batch ${quoted(batch)} has no goals for your subordinates; a batch is named in delegate_goal.`,
  );
}

async function judge({ db, scope, moment }: Reading, agents: Named[]): Promise<Judged[]> {
  const rows = await readMembers<PackedPulse>(db, scope, idsOf(agents));
  return inAttentionOrder(rows.map(toMember), moment.asOf);
}

async function runsOfBatch(
  { db }: Reading,
  { workspace, leadId }: ToolCall,
  batch: string,
  agents: Named[],
): Promise<string[]> {
  const ids = new Set(idsOf(agents));
  const goals = (await findOrders(db, workspace.id, leadId, 'batch', batch)).filter(({ instanceId }) =>
    ids.has(instanceId),
  );
  return goals.flatMap(({ runId }) => runId ?? []);
}

async function goalsWithNoAgent(
  reading: Reading,
  { workspace, leadId }: ToolCall,
  { runIds = [], batch }: Choice,
): Promise<BacklogGoal[]> {
  const found = [
    ...(runIds.length > 0 ? await readGoals(reading.db, workspace.id, leadId, { runIds }) : []),
    ...(batch === undefined ? [] : await readGoals(reading.db, workspace.id, leadId, { batch })),
  ];
  const goals = [...new Map(found.map((goal) => [goal.runId, goal])).values()];
  return goals.filter((goal) => goal.state === 'withdrawn' || stillWaits(goal, reading));
}

async function chooseRuns(reading: Reading, runIds: string[], agents: Named[]): Promise<RunSubject[]> {
  const byAgent = new Map<string, Run[]>();
  for (const { agent, run } of await findRuns(reading, runIds, agents)) {
    byAgent.set(agent.instanceId, [...(byAgent.get(agent.instanceId) ?? []), run]);
  }
  const members = await judge(
    reading,
    agents.filter(({ instanceId }) => byAgent.has(instanceId)),
  );
  return members.flatMap((member) =>
    (byAgent.get(member.instanceId) ?? []).map((run) => ({
      member,
      run,
      runId: run.outline.runId,
      seq: run.firstPosition,
    })),
  );
}

/** The agents or runs that a call is about, in attention order: with no choice, the Lead's direct reports. */
export async function chooseSubjects(
  reading: Reading,
  call: ToolCall,
  { instanceIds = [], batch, runIds = [] }: Choice,
): Promise<Chosen> {
  const asSubject = (member: Judged): Subject => ({ member, seq: member.seq });
  if (instanceIds.length === 0 && runIds.length === 0 && batch === undefined) {
    const { team, everyone, label } = await readTeamView(reading, call.leadId);
    const subjects = team.map(asSubject);
    const mayBeCaller = subjects.filter(
      ({ member }) => member.pulse?.actsAsLead && !everyone.some((each) => each.supervisorId === member.instanceId),
    );
    return { subjects, mayBeCaller, goals: [], label, selection: '' };
  }
  const { db } = reading;
  const selection = createHash('sha1')
    .update(JSON.stringify([instanceIds.toSorted(), batch, runIds.toSorted()]))
    .digest('hex')
    .slice(0, 4);
  const open = await readSubtree(db, call.workspace.id, call.leadId);
  const named = instanceIds.length > 0 ? await findSubordinates(db, call, instanceIds, open, true) : undefined;
  const agents = named
    ? [...new Map(named.map((agent) => [agent.instanceId, agent])).values()]
    : [...open, ...(await readSubtree(db, call.workspace.id, call.leadId, 'closed'))];
  const goals = await goalsWithNoAgent(reading, call, { runIds, batch });
  const ofBatch = batch === undefined ? [] : await runsOfBatch(reading, call, batch, agents);
  if (batch !== undefined && ofBatch.length === 0 && !goals.some((goal) => goal.batch === batch))
    throw batchNotFound(batch);
  const wanted = new Set([...runIds, ...ofBatch]);
  for (const { runId } of goals) wanted.delete(runId);
  const subjects =
    wanted.size + goals.length > 0
      ? await chooseRuns(reading, [...wanted], agents)
      : (await judge(reading, agents)).map(asSubject);
  const closed = new Set(idsOf(agents.filter(isClosed)));
  for (const subject of subjects) if (closed.has(subject.member.instanceId)) subject.closed = true;
  const closedMembers = new Set(subjects.flatMap((subject) => (subject.closed ? subject.member : [])));
  return { subjects, goals, label: labellerFor([...open, ...closedMembers]), selection };
}
