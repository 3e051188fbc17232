import { recordedTimeOf } from '@muster/db';
import { dated, type FleetReading } from '../fleet-reading.ts';
import type { ClosedTotals, FleetAgent, FleetReply } from '../replies.ts';
import { closedAgents } from './closed-agents.ts';
import { bySeq, rowsOf } from './rows.ts';

function totalsOf(closed: FleetAgent[]): ClosedTotals {
  const costs = closed.flatMap(({ usage }) => usage?.costUsd ?? []);
  return {
    count: closed.length,
    costUsd: costs.reduce((sum, cost) => sum + cost, 0),
    costEstimated: closed.some(({ usage }) => usage?.costEstimated) || undefined,
    costIncomplete: closed.some(({ usage }) => usage?.costIncomplete) || undefined,
    costed: costs.length,
  };
}

export async function readFleetPage(fleet: FleetReading): Promise<FleetReply> {
  const { db, scope, view } = fleet;
  const closed = await closedAgents(fleet);
  const withActs = closed?.filter(({ irreversibleActs, violations }) => irreversibleActs || violations) ?? [];
  return {
    ...dated(view.moment),
    since: new Date((await recordedTimeOf(db, scope.workspaceId, 1)) ?? view.moment.asOf).toISOString(),
    agents: bySeq([...(await rowsOf(fleet, view.everyone)), ...withActs]),
    closed: closed && totalsOf(closed),
  };
}
