import { readEventsBefore, readFacts } from '@muster/db';
import {
  AgentReplay,
  type AgentState,
  classOf,
  factKey,
  LIMITS,
  openStretchOf,
  type Run,
  SECTIONS,
  tryDecode,
  unansweredQuestions,
} from '@muster/domain';
import { wholeSeconds } from '@muster/payload';
import { agentNotFound } from '../../access/access.ts';
import { deliveryWarnings } from '../../tools/orders/delivery.ts';
import { rowsOf } from '../fleet/rows.ts';
import { dated, type FleetReading, type Rungs } from '../fleet-reading.ts';
import { movableOf } from '../handover.ts';
import { questionOf } from '../question.ts';
import type { AgentReply, DirtyFile, FleetAgent, Views } from '../replies.ts';
import { type ViewCall, withFleet } from '../view.ts';
import { OrderTrace } from './orders.ts';
import { readRecentPast } from './recent-past.ts';
import { TimelineTrace } from './timeline.ts';

const IN_FULL: Rungs = Object.fromEntries(SECTIONS.map((section) => [section, 'full']));
const FETCHED_BY_ITSELF = { code: 'fetched_by_itself', message: 'It gets the answer when it next asks for it.' };

function nameIn({ view: { everyone, label } }: FleetReading, instanceId: string): string {
  const named = everyone.find((each) => each.instanceId === instanceId);
  return named ? label(named) : instanceId;
}

async function objectivesOf(
  { db, scope }: FleetReading,
  instanceId: string,
  runIds: (string | undefined)[],
): Promise<Map<string | undefined, string | undefined>> {
  const refs = [...new Set(runIds)].flatMap((runId) => (runId ? { instanceId, key: factKey('run', runId) } : []));
  const runs = await readFacts<Run>(db, scope, refs);
  return new Map(runs.flatMap((run) => (run ? [[run.outline.runId, run.outline.objective]] : [])));
}

/** All of them, where a Lead's entry lists twenty. */
async function dirtyFiles(fleet: FleetReading, instanceId: string, state: AgentState): Promise<DirtyFile[]> {
  const checkout = state.repo;
  if (!checkout?.snapshot || checkout.failure) return [];
  const { files } = checkout.snapshot;
  const stretch = openStretchOf(state);
  const objectives = await objectivesOf(
    fleet,
    instanceId,
    files.map(({ runId }) => runId),
  );
  return files.map((file) => {
    const fileClass = classOf(file, checkout, stretch);
    return {
      path: file.path,
      status: file.status,
      class: fileClass,
      dirtySince: wholeSeconds(file.dirtySince),
      lastChangedAt: wholeSeconds(file.lastChangedAt),
      runId: file.runId,
      objective: objectives.get(file.runId),
      workItem: file.workKey,
      changedBy: file.changedBy && nameIn(fleet, file.changedBy),
      inherited: (fileClass === 'inProgress' && file.inherited) || undefined,
    };
  });
}

async function latestAnswer(
  fleet: FleetReading,
  instanceId: string,
  { core, runs }: AgentState,
): Promise<AgentReply['answer']> {
  const { db, scope } = fleet;
  const { answerAt } = core.messages;
  if (!answerAt) return undefined;
  const range = { instanceId, before: answerAt + 1, limit: 1, bodyChars: LIMITS.messageChars * 2 };
  const [message] = await readEventsBefore(db, scope.workspaceId, range);
  if (!message) return undefined;
  // A message that names no run belongs to the one that was open at its place in the log.
  const refs = runs.recent.map(({ runId }) => ({ instanceId, key: factKey('run', runId) }));
  const around = (await readFacts<Run>(db, scope, refs)).find(
    (run) => (run?.startPosition ?? Infinity) < answerAt && answerAt < (run?.endPosition ?? Infinity),
  );
  const runId: string | undefined = JSON.parse(message.data).runId ?? around?.outline.runId;
  return {
    at: new Date(message.at).toISOString(),
    text: message.body,
    runId,
    objective: (await objectivesOf(fleet, instanceId, [runId])).get(runId),
    outdated: runId === undefined ? answerAt < (core.lastRunPosition ?? 0) : runId !== runs.recent[0]?.runId,
  };
}

async function readAgent(fleet: FleetReading, { instanceId, events }: Views['agent']['query']): Promise<AgentReply> {
  const { everyone, moment } = fleet.view;
  const [member] = await fleet.membersOf([instanceId]);
  if (!member) throw agentNotFound('instanceId', instanceId);
  const state = (await fleet.statesOf([member])).get(instanceId) as AgentState;
  const [agent] = (await rowsOf(fleet, [member], { rungs: IN_FULL })) as [FleetAgent];
  const nameOf = (id: string): string => nameIn(fleet, id);

  const recent = await readRecentPast(fleet, instanceId, state, events);
  const [replay, marks, orders] = [new AgentReplay(), new TimelineTrace(), new OrderTrace(nameOf)];
  for (const event of recent.events.map(tryDecode)) {
    if (replay.apply(event) || 'error' in event) continue;
    marks.see(event, replay.state);
    orders.see(event, replay.state);
  }
  const timeline = marks.draw(recent, state);
  const pendingActs = recent.pending.flatMap((position) => timeline.acts[position] ?? []);
  const question = questionOf(state);
  return {
    ...dated(moment),
    agent: { ...agent, closed: state.core.closed || undefined },
    supervisorName: member.supervisorId ? nameOf(member.supervisorId) : undefined,
    subordinates: everyone.filter((each) => each.supervisorId === instanceId).length,
    files: await dirtyFiles(fleet, instanceId, state),
    answer: await latestAnswer(fleet, instanceId, state),
    timeline,
    pendingActs,
    pendingOmitted: state.acts.flagged.acts - state.acts.acknowledged.acts - pendingActs.length,
    question: question?.askedAt === orders.question?.askedAt ? orders.question : question,
    earlierQuestions: unansweredQuestions(state).map(({ runId, text }) => ({ runId, text })),
    movable: movableOf(state, member.verdict),
    orders: orders.shown(),
  };
}

export async function readAgentPage(query: Views['agent']['query'], call: ViewCall): Promise<AgentReply> {
  const page = await withFleet(call, (fleet) => readAgent(fleet, query));
  const next = Object.values(page.orders).find(({ state }) => state === 'sent');
  if (!next || call.asOf !== undefined) return page;
  const delivery = await deliveryWarnings(call.workspace, query.instanceId, next.kind, next.orderId);
  // Only `ask_lead` asks outside a run.
  const isFetched = delivery.length > 0 && next.answers && next.answers.runId === undefined;
  return { ...page, delivery: isFetched ? [FETCHED_BY_ITSELF] : delivery };
}
