import { type Database, readEvents, readGoalOrders, readMessageStarts, type Scope } from '@muster/db';
import {
  cutMarker,
  type GoalTerms,
  handoverFrom,
  lastBegun,
  type Run,
  type ServerData,
  takesGoalsOf,
  unfinishedWorkOf,
} from '@muster/domain';
import { queuedGoals } from './calling-off.ts';
import { type Present, presentRun } from './present-state.ts';

const ANSWER_CHARS = 2000;

/** Work that leaves an agent: the run that it was, and the goal that it becomes. */
export interface Move {
  runId: string;
  /** Where in the log it was first asked for. */
  since: number;
  /** Who asked for it, if it was a goal. */
  by?: string;
  /** The conversation that had it, where that can go on by itself. */
  conversationId?: string;
  terms: GoalTerms;
}

interface Source {
  present: Present;
  db: Database;
  scope: Scope;
  instanceId: string;
}

function termsOf(order: ServerData<'order.issued'>): GoalTerms {
  const { objective = '', workItem, maxIterations, batch, repo, handover, after } = order;
  return { objective, workItem, maxIterations, batch, repo, handover, after };
}

async function lastAnswer({ present, db, scope, instanceId }: Source, since: number): Promise<string | undefined> {
  const position = present.replay.state.core.messages.answerAt ?? 0;
  const starts = await readMessageStarts(db, scope.workspaceId, [{ instanceId, position, chars: ANSWER_CHARS }]);
  const answer = position > since ? starts.get(position) : undefined;
  return answer && answer.text + (answer.chars > ANSWER_CHARS ? cutMarker(answer.chars - ANSWER_CHARS) : '');
}

/** The views keep only the start of an objective. */
async function wholeObjective({ db, scope, instanceId }: Source, run: Run): Promise<string> {
  const range = { instanceId, after: (run.startPosition ?? 1) - 1, upTo: run.startPosition ?? 0, limit: 1 };
  const [start] = await readEvents(db, scope.workspaceId, range);
  const objective: string | undefined = start && JSON.parse(start.data).objective;
  return objective || run.outline.objective || 'Finish the work that is described below.';
}

async function unfinishedMove(source: Source): Promise<Move | undefined> {
  const { present, db, scope, instanceId } = source;
  const { state } = present.replay;
  const unfinished = unfinishedWorkOf(state);
  if (!unfinished) return undefined;
  const { runId, item } = unfinished;
  const runAt = (id: string): Promise<Run | undefined> => presentRun(present, db, scope, { instanceId, runId: id });
  const last = (await runAt(runId)) as Run;
  // The turns of one conversation continue each other, and its last prompt may be no more than "go on".
  const first = await runAt(lastBegun(state.runs.recent)?.stretch?.firstRunId ?? runId);
  const run = !last.goal && first && first.workId === last.workId ? first : last;
  const [goal] = await readGoalOrders(db, scope.workspaceId, instanceId, [run.outline.runId]);
  const terms = goal ? termsOf(goal.order) : { objective: await wholeObjective(source, run) };
  const answer = (await lastAnswer(source, run.firstPosition)) ?? last.outline.summary;
  const handover = handoverFrom(instanceId, state, answer);
  return {
    runId,
    since: run.firstPosition,
    by: goal?.order.by,
    conversationId: last.heldSeat ? last.conversationId : undefined,
    terms: {
      ...terms,
      workItem: item ? { key: item.key, title: item.title, url: item.url } : undefined,
      repo: terms.repo ?? item?.repo,
      // An heir that never reached the work leaves it where it was.
      handover: handover.path === undefined ? (terms.handover ?? handover) : handover,
    },
  };
}

/** An agent's unfinished work, then the goals in its inbox. */
export async function movesOf(source: Source): Promise<Move[]> {
  const { present, db, scope, instanceId } = source;
  const { state } = present.replay;
  const unfinished = await unfinishedMove(source);
  const orders = await readGoalOrders(db, scope.workspaceId, instanceId, queuedGoals(state.core));
  const queued = orders.map(({ position, order }) => ({
    runId: order.runId ?? '',
    since: position,
    by: order.by,
    terms: termsOf(order),
  }));
  return [...(unfinished ? [unfinished] : []), ...queued].map((move) => ({
    ...move,
    terms: { ...move.terms, repo: move.terms.repo ?? (takesGoalsOf(state) || undefined) },
  }));
}
