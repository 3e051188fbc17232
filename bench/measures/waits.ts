import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import { Connection } from '../harness/connection.ts';
import { latencyRow, type Outcome } from '../harness/outcome.ts';
import type { Stage } from '../harness/stage.ts';
import { median } from '../harness/statistics.ts';
import { until } from '../harness/until.ts';
import { busyTeam, statusLatency } from './team.ts';

const AGENTS = 1000;
const WAITS = 500;
const QUIET_SAMPLES = 10;

export async function measureWaits(stage: Stage): Promise<Outcome> {
  const team = await busyTeam(stage, AGENTS);
  const { muster, fleet } = team;
  const observer = await stage.connect(muster.databaseUrl);

  async function connectionsInUse(): Promise<number> {
    const { rows } = await observer.query(`
      select count(*)::int from pg_stat_activity
      where datname = current_database() and application_name = 'muster' and state <> 'idle'`);
    return rows[0].count;
  }

  /** Waits that are parked give no signal, so look for a pool that has fallen quiet. Gives its usual use. */
  async function settle(): Promise<number> {
    const samples: number[] = [];
    await until(
      'a quiet pool',
      async () => {
        samples.push(await connectionsInUse());
        return samples.length >= QUIET_SAMPLES && samples.slice(-QUIET_SAMPLES).every((count) => count <= 1);
      },
      25,
    );
    return median(samples.slice(-QUIET_SAMPLES));
  }

  async function whileWaiting(): Promise<{ ms: number; held: number }> {
    const ended: unknown[] = [];
    const connections: Connection[] = [];
    for (const { instanceId } of fleet.agents.slice(0, WAITS)) {
      const connection = new Connection(muster.server.port);
      connections.push(connection);
      const request = muster.toolRequest('orchestration_wait_agents', {
        instanceIds: [instanceId],
        timeoutMs: 600_000,
      });
      const note = (reason: unknown): number => ended.push(reason);
      connection.send(request).then(note, note);
      await sleep(1);
    }
    // This read queues behind those that the waits begin with.
    await muster.callTool('subordinate_status');
    const held = await settle();
    const ms = await statusLatency(stage, team);
    assert.deepEqual(ended.slice(0, 1), [], 'A wait ended early.');
    for (const connection of connections) connection.close();
    await muster.callTool('subordinate_status');
    await settle();
    return { ms, held };
  }

  const { waiting, alone } = await stage.interleave({
    waiting: whileWaiting,
    alone: async () => ({ held: await settle(), ms: await statusLatency(stage, team) }),
  });
  const latencies = (figures: { ms: number }[]): number[] => figures.map(({ ms }) => ms);
  return {
    rows: [
      latencyRow(`Status beside ${WAITS} idle waits`, latencies(waiting), 'with none', latencies(alone), 1.2),
      {
        measure: `Pool held by ${WAITS} idle waits`,
        unit: 'connections',
        muster: waiting.map(({ held }) => held),
        target: { atMost: 0 },
      },
    ],
  };
}
