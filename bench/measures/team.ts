import assert from 'node:assert/strict';
import type { StatusReply } from '@muster/payload';
import { latency } from '../harness/load.ts';
import { contentOf, Muster } from '../harness/muster.ts';
import type { Stage } from '../harness/stage.ts';
import { Fleet } from '../workload/fleet.ts';

/** Events an agent before a read is measured. */
export const USUAL_HISTORY = 20;

export interface Team {
  muster: Muster;
  fleet: Fleet;
}

export async function busyTeam(stage: Stage, size: number, history = USUAL_HISTORY): Promise<Team> {
  const fleet = new Fleet(size);
  const muster = await Muster.start(stage, `muster serve, ${size} agents with ${history} events each`, fleet);
  await muster.fill(fleet.busyHistory(history));
  await muster.vacuum();
  return { muster, fleet };
}

export function checkStatus(content: string, agents: number): void {
  const { total, counts, stale }: StatusReply = JSON.parse(content);
  assert.deepEqual({ total, unknown: counts.unknown, stale }, { total: agents, unknown: 0, stale: undefined });
}

/** Leaves out what the clock changes between two reads. */
export function substanceOf(content: string): object {
  const { counts, roster, flagged, position, subordinates }: StatusReply = JSON.parse(content);
  return { counts, roster, flagged, position, entries: subordinates.map((entry) => ({ ...entry, quietMinutes: 0 })) };
}

/** One turn of default status reads. */
export function statusLatency(stage: Stage, { muster, fleet }: Team): Promise<number> {
  const request = muster.toolRequest('subordinate_status');
  const check = (body: string): void => checkStatus(contentOf(body), fleet.agents.length);
  return stage.timed(() => latency(muster.server.port, request, stage.size(100, 25), check));
}
