import type pg from 'pg';
import type { Outcome, Row, Target } from '../harness/outcome.ts';
import type { Stage } from '../harness/stage.ts';
import { percentile, slope } from '../harness/statistics.ts';
import { type Endurance, steadyLoad } from './steady-load.ts';
import { busyTeam, type Team } from './team.ts';

/** What counts as flat: a hundredth of the memory limit a minute. */
const FLAT_MB_A_MINUTE = 5;

const row = (measure: string, value: number, unit: string, target?: Target): Row => ({
  measure,
  unit,
  muster: [value],
  target,
});
const peakOf = ({ memory }: Endurance): number => Math.max(...memory.map(([, mb]) => mb));

/** In a new process, which has not projected the whole history at once. */
async function reportingTeam(stage: Stage, size: number): Promise<Team> {
  const team = await busyTeam(stage, size);
  await team.muster.issueTokens(team.fleet);
  await team.muster.launch();
  return team;
}

async function bytesUsed(client: pg.Client): Promise<Record<'database' | 'log' | 'wal', number>> {
  const { rows } = await client.query(`
    select pg_database_size(current_database())::float8 as database,
      (pg_total_relation_size('events') + pg_total_relation_size('messages'))::float8 as log,
      (pg_current_wal_lsn() - '0/0')::float8 as wal`);
  return rows[0];
}

export async function measureMemory(stage: Stage): Promise<Outcome> {
  const team = await reportingTeam(stage, 1000);
  const endurance = await steadyLoad(stage, team, { seconds: stage.size(20, 5), eventEverySeconds: 2 });
  return { rows: [row('Peak memory with 1,000 busy agents', peakOf(endurance), 'MB', { atMost: 300 })] };
}

export async function measureCapacity(stage: Stage): Promise<Outcome> {
  const [agents, seconds] = [stage.size(10_000, 2000), stage.size(300, 20)];
  const team = await reportingTeam(stage, agents);
  const client = await stage.connect(team.muster.databaseUrl);
  await client.query('checkpoint');
  const before = await bytesUsed(client);
  const endurance = await steadyLoad(stage, team, { seconds, eventEverySeconds: 10 });
  const after = await bytesUsed(client);
  const { events, sentBytes, replies, lags, memory } = endurance;
  const anEvent = (kind: keyof typeof after): number => (after[kind] - before[kind]) / events;
  const trend = slope(memory.slice(memory.length >> 1));
  const [fleet, total] = [agents, events].map((count) => count.toLocaleString('en-US'));
  return {
    rows: [
      row('Due to acknowledged, p99', percentile(replies, 0.99), 'ms'),
      row('Lag, p50', percentile(lags, 0.5), 'ms'),
      row('Lag, p99', percentile(lags, 0.99), 'ms'),
      row('Lag, worst', percentile(lags, 1), 'ms', { atMost: 1000 }),
      row('Peak memory', peakOf(endurance), 'MB', { atMost: 500 }),
      row('Memory trend over the second half', trend, 'MB/min', { atMost: FLAT_MB_A_MINUTE }),
      row('An event as sent', sentBytes / events, 'bytes'),
      row('An event in the log, with its indexes', anEvent('log'), 'bytes'),
      row('Growth of the whole database, an event', anEvent('database'), 'bytes'),
      row('WAL an event, with views and heartbeats', anEvent('wal'), 'bytes'),
    ],
    notes: [`${fleet} agents sent ${total} events in ${seconds} seconds, and every one was stored and projected.`],
  };
}
