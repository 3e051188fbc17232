import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import { createWorkspace, LEAD_ID } from '@muster/db';
import { encodeRequest, sendOnce, withConnection } from '../harness/connection.ts';
import { pace } from '../harness/load.ts';
import { latencyRow, type Outcome } from '../harness/outcome.ts';
import type { Stage } from '../harness/stage.ts';
import { percentile } from '../harness/statistics.ts';
import { Agent } from '../workload/fleet.ts';
import { busyTeam } from './team.ts';

const WRITES_A_SECOND = 200;
const RETRY_AFTER_MS = 1000;

/** Each caller asks again as soon as it is answered, or after `Retry-After` where it was refused. Gives how many were served. */
async function flood(port: number, request: Buffer, callers: number, stop: AbortSignal): Promise<number> {
  let served = 0;
  const call = (): Promise<void> =>
    withConnection(port, async (connection) => {
      while (!stop.aborted) {
        const reply = await connection.send(request).catch((error: Error) => error.message);
        if (reply.includes('overloaded')) await sleep(RETRY_AFTER_MS);
        else served++;
        assert.match(reply, /overloaded|^{"(success":true|accepted)/);
      }
    });
  await Promise.all(Array.from({ length: callers }, call));
  return served;
}

export async function measureFairness(stage: Stage): Promise<Outcome> {
  const { muster, fleet } = await busyTeam(stage, 100, 200);
  await muster.issueTokens(fleet);
  const { port } = muster.server;
  const { head } = await muster.progress();
  const { opsToken } = await createWorkspace(muster.db, 'quiet');
  const writer = new Agent(0);
  const profile = { instanceId: writer.instanceId, name: writer.name, supervisorId: LEAD_ID };
  writer.token = (await sendOnce<Agent>(port, encodeRequest('POST', '/v1/instances', opsToken, profile))).token;

  const schedule = { perSecond: WRITES_A_SECOND, count: stage.size(400, 200) };
  const p99 = async (): Promise<number> =>
    percentile(
      await stage.timed(() => pace(port, schedule, (connection) => connection.send(writer.nextRequest()))),
      0.99,
    );
  const beside = (request: Buffer, callers: number) => async (): Promise<number> => {
    const stop = new AbortController();
    const flooding = flood(port, request, callers, stop.signal);
    // Opening hundreds of sockets holds up this process, and with it the writer.
    await sleep(200);
    const ms = await p99().finally(() => stop.abort());
    assert((await flooding) > 0, 'None of the flood was served.');
    return ms;
  };
  const note = fleet.nextAgent().request([{ type: 'run.progressed', data: { note: '-eyJaaaaaaaa'.repeat(330_000) } }]);
  const { calm, ...floods } = await stage.interleave({
    calm: p99,
    '300 searches': beside(muster.toolRequest('subordinate_history', { query: 'no such words' }), 300),
    '34 reads of the past': beside(muster.toolRequest('subordinate_status', { asOf: `${head - 1000}` }), 34),
    '16 notes of 4 MB': beside(note, 16),
  });
  return {
    rows: Object.entries(floods).map(([what, times]) =>
      latencyRow(`A write's p99 while another workspace sends ${what} at a time`, times, 'when calm', calm, 5),
    ),
  };
}
