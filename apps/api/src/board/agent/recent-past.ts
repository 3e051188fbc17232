import {
  lastFlaggedAct,
  pendingOrders,
  readActTotals,
  readEventsAt,
  readFacts,
  readMilestones,
  recordedTimeOf,
  stepBack,
} from '@muster/db';
import { type AgentState, factKey, type Run, type StoredEvent } from '@muster/domain';
import type { FleetReading } from '../fleet-reading.ts';
import type { Timeline } from '../replies.ts';

const USUAL_EVENTS = 1000;
export const MOST_EVENTS = 25_000;
const MOST_PENDING_ACTS = 200;

/** As much of an agent's log as its page needs, which is bounded however long the log is. */
export interface RecentPast {
  events: StoredEvent[];
  cut?: Timeline['cut'];
  /** By the position of each flagged act, whether it was a violation. A replay of a part cannot judge that. */
  violations: Map<number, boolean>;
  /** The positions of the oldest acts that await acknowledgement. */
  pending: number[];
}

async function readViolations(
  { db, scope, view }: FleetReading,
  instanceId: string,
  after: number,
  limit: number,
): Promise<Map<number, boolean>> {
  const before = await lastFlaggedAct(db, scope, instanceId, after);
  const acts = await readActTotals(db, scope, instanceId, { after, upTo: view.moment.position, limit });
  return new Map(
    acts.map(({ position, violations }, index) => [
      position,
      violations > ((acts[index - 1] ?? before)?.violations ?? 0),
    ]),
  );
}

/** Where the things began that reach into the newest events: their run, the item in hand, the orders that wait. */
async function beginnings(
  { db, scope }: FleetReading,
  instanceId: string,
  { core, work }: AgentState,
  newest: StoredEvent[],
): Promise<(number | undefined)[]> {
  const firstRunId: string | undefined = newest.map(({ data }) => JSON.parse(data).runId).find(Boolean);
  const refs = [firstRunId, core.open?.runId].flatMap((id) => (id ? { instanceId, key: factKey('run', id) } : []));
  const runs = await readFacts<Run>(db, scope, refs);
  const orders = await pendingOrders(db, scope.workspaceId, instanceId);
  const firstPosition = newest[0]?.position ?? 0;
  return [
    ...runs.flatMap((run) =>
      (run?.endPosition ?? Infinity) < firstPosition ? [] : [run?.firstPosition, run?.startPosition],
    ),
    work.current?.startPosition,
    ...orders.flatMap(({ kind, runId, position }) => (kind !== 'stop' || runId === core.open?.runId ? position : [])),
  ];
}

export async function readRecentPast(
  fleet: FleetReading,
  instanceId: string,
  state: AgentState,
  count = USUAL_EVENTS,
): Promise<RecentPast> {
  const { db, scope, view } = fleet;
  const { workspaceId } = scope;
  const upTo = view.moment.position;
  const after = await stepBack(db, workspaceId, instanceId, upTo + 1, count);
  const newest = await readMilestones(db, workspaceId, instanceId, { after, upTo });
  const unacknowledged = await readViolations(fleet, instanceId, state.acts.acknowledged.position, MOST_PENDING_ACTS);
  const pending = [...unacknowledged.keys()];
  if (after === 0) return { events: newest, violations: unacknowledged, pending };

  const positions = [...pending, ...(await beginnings(fleet, instanceId, state, newest))];
  const older = [...new Set(positions)]
    .flatMap((position = Infinity) => (position <= after ? { instanceId, position } : []))
    .sort((one, other) => one.position - other.position);
  const at = newest[0]?.at ?? (await recordedTimeOf(db, workspaceId, after)) ?? view.moment.asOf;
  return {
    events: [...(await readEventsAt(db, workspaceId, older)), ...newest],
    cut: { events: count, at, canGrow: count < MOST_EVENTS },
    violations: new Map([...unacknowledged, ...(await readViolations(fleet, instanceId, after, count))]),
    pending,
  };
}
