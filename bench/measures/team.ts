import assert from 'node:assert/strict';
import type { PilotEvent } from '@muster/domain';
import type { StatusReply } from '@muster/payload';
import type { Connection } from '../harness/connection.ts';
import { latency, timeRequest } from '../harness/load.ts';
import { contentOf, Muster } from '../harness/muster.ts';
import type { Stage } from '../harness/stage.ts';
import { Fleet } from '../workload/fleet.ts';

/** Events an agent before a read is measured. */
export const USUAL_HISTORY = 20;

const EVENTS_BETWEEN_READS = 5;

export interface Team {
  muster: Muster;
  fleet: Fleet;
}

/** What a status is read from, in this release or an earlier one. */
export interface ReadTeam {
  muster: Pick<Muster, 'server' | 'toolRequest' | 'caughtUp'>;
  fleet: Fleet;
}

export async function busyTeam(stage: Stage, size: number, history = USUAL_HISTORY): Promise<Team> {
  const fleet = new Fleet(size);
  const muster = await Muster.start(stage, `muster serve, ${size} agents with ${history} events each`, fleet);
  await muster.fill(fleet.busyHistory(history));
  await muster.vacuum();
  return { muster, fleet };
}

/** A team whose log holds about this many events. */
export async function loggedTeam(stage: Stage, size: number, events: number): Promise<Team> {
  const fleet = new Fleet(size);
  const muster = await Muster.start(stage, `${events} events`, fleet);
  await muster.fill(fleet.history(Math.max(1, Math.round(events / size) - 1)));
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

/** Reports a few events, as a live team does between two reads, and then gives the milliseconds of one read. */
export async function readAfterEvents(
  { muster, fleet }: ReadTeam,
  connection: Connection,
  reported = (event: PilotEvent): PilotEvent => event,
): Promise<number> {
  for (let count = 0; count < EVENTS_BETWEEN_READS; count++) {
    const agent = fleet.nextAgent();
    await connection.send(agent.request([reported(agent.next())]));
  }
  await muster.caughtUp();
  const check = (body: string): void => checkStatus(contentOf(body), fleet.agents.length);
  return timeRequest(connection, muster.toolRequest('subordinate_status'), check);
}

/** One turn of default status reads. */
export function statusLatency(stage: Stage, { muster, fleet }: ReadTeam): Promise<number> {
  const request = muster.toolRequest('subordinate_status');
  const check = (body: string): void => checkStatus(contentOf(body), fleet.agents.length);
  return stage.timed(() => latency(muster.server.port, request, stage.size(100, 25), check));
}
