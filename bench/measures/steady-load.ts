import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import { Commits } from '../harness/commits.ts';
import { encodeRequest } from '../harness/connection.ts';
import { pace } from '../harness/load.ts';
import type { Stage } from '../harness/stage.ts';
import type { Agent } from '../workload/fleet.ts';
import { checkStatus, type Team } from './team.ts';

const HEARTBEAT_SECONDS = 10;
const STATUS_SECONDS = 5;

export interface Endurance {
  events: number;
  sentBytes: number;
  /** Milliseconds from each event's due time to its reply, and from its reply until it was visible. */
  replies: number[];
  lags: number[];
  memory: [minute: number, residentMb: number][];
}

/** Every agent sends heartbeats and events on a fixed schedule, and a Lead reads the status now and then. */
export async function steadyLoad(
  stage: Stage,
  { muster, fleet }: Team,
  { seconds, eventEverySeconds }: { seconds: number; eventEverySeconds: number },
): Promise<Endurance> {
  const { agents } = fleet;
  const { port } = muster.server;
  const commits = await Commits.listen(stage, muster.databaseUrl);
  const { head } = await muster.progress();
  const schedule = (perSecond: number): Parameters<typeof pace>[1] => ({
    perSecond,
    count: Math.round(perSecond * seconds),
  });
  const acknowledged: { position: number; at: number }[] = [];
  const [lags, memory]: [Endurance['lags'], Endurance['memory']] = [[], []];
  let [sentBytes, reporting] = [0, true];

  const report = (): Promise<number[]> =>
    pace(port, schedule(agents.length / eventEverySeconds), async (connection) => {
      const agent = fleet.nextAgent();
      const event = agent.next();
      sentBytes += Buffer.byteLength(JSON.stringify(event));
      const { position } = JSON.parse(await connection.send(agent.request([event])));
      acknowledged.push({ position, at: performance.now() });
    }).finally(() => {
      reporting = false;
    });

  const beat = (): Promise<unknown> =>
    pace(port, schedule(agents.length / HEARTBEAT_SECONDS), (connection, index) => {
      // Half a fleet away from the agent that reports, so that the two do not share a token lookup.
      const { instanceId, token } = agents[(index + (agents.length >> 1)) % agents.length] as Agent;
      return connection.send(
        encodeRequest('POST', `/v1/instances/${instanceId}/heartbeat`, token, { everySeconds: HEARTBEAT_SECONDS }),
      );
    });

  const read = (): Promise<unknown> =>
    pace(port, schedule(1 / STATUS_SECONDS), (connection) => connection.send(muster.toolRequest('subordinate_status')));

  async function watch(): Promise<void> {
    const began = performance.now();
    while (reporting || acknowledged.length > 0) {
      await sleep(1000);
      memory.push([(performance.now() - began) / 60_000, await muster.server.residentMb()]);
      for (const { position, at } of acknowledged.splice(0))
        lags.push(Math.max(0, (await commits.visibleAt(position)) - at));
    }
  }

  const [replies] = await stage.timed(() => Promise.all([report(), beat(), read(), watch()]));
  assert.equal(await muster.storedAfter(head), replies.length, 'Muster lost events.');
  checkStatus(await muster.callTool('subordinate_status'), agents.length);
  return { events: replies.length, sentBytes, replies, lags, memory };
}
