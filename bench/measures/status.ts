import assert from 'node:assert/strict';
import type { StatusReply } from '@muster/payload';
import { startBaseline } from '../baselines/start-baseline.ts';
import { encodeRequest, sendOnce } from '../harness/connection.ts';
import { latency } from '../harness/load.ts';
import type { Outcome, Row } from '../harness/outcome.ts';
import type { Stage } from '../harness/stage.ts';
import { busyTeam, checkStatus, statusLatency, type Team, USUAL_HISTORY } from './team.ts';

const AGENTS = 1000;

type Turn = () => Promise<number>;

async function namesTurn(stage: Stage, { fleet: { agents } }: Team): Promise<Turn> {
  const databaseUrl = await stage.createDatabase();
  const { port } = await startBaseline(stage, 'bare', databaseUrl);
  await (await stage.connect(databaseUrl)).query(
    'insert into bare_agents select * from unnest($1::text[], $2::text[])',
    [agents.map(({ instanceId }) => instanceId), agents.map(({ name }) => name)],
  );
  const check = (body: string): void => assert.equal(JSON.parse(body).length, agents.length);
  return () => latency(port, encodeRequest('GET', '/names', ''), stage.size(200, 100), check);
}

/** Leaves out what the clock changes between two reads. */
function substanceOf(content: string): object {
  const { counts, roster, flagged, position, subordinates }: StatusReply = JSON.parse(content);
  return { counts, roster, flagged, position, entries: subordinates.map((entry) => ({ ...entry, quietMinutes: 0 })) };
}

async function foldTurn(stage: Stage, { muster, fleet }: Team): Promise<Turn> {
  const { port } = await startBaseline(stage, 'fold-on-read', muster.databaseUrl);
  const request = encodeRequest('GET', '/status', '');
  const { content } = await sendOnce<{ content: string }>(port, request);
  assert.deepEqual(substanceOf(content), substanceOf(await muster.callTool('subordinate_status')));
  return () => latency(port, request, stage.size(3, 1), (body) => checkStatus(body, fleet.agents.length));
}

function row(measure: string, muster: number[], label: string, values: number[], atMost: number): Row {
  return { measure, unit: 'ms', muster, baseline: { label, values }, target: { atMost } };
}

export async function measureStatus(stage: Stage): Promise<Outcome> {
  const [team, tenth] = [await busyTeam(stage, AGENTS), await busyTeam(stage, AGENTS / 10)];
  const { large, small, names, folded } = await stage.interleave({
    large: () => statusLatency(stage, team),
    small: () => statusLatency(stage, tenth),
    names: await namesTurn(stage, team),
    folded: await foldTurn(stage, team),
  });
  const measure = 'Status of 1,000 agents';
  return {
    rows: [
      row(measure, large, 'bare SELECT of 1,000 names', names, 5),
      row(measure, large, 'the same reply folded at read time', folded, 1 / 20),
      row(measure, large, 'Muster with 100 agents', small, 5),
    ],
  };
}

export async function measureHistory(stage: Stage): Promise<Outcome> {
  const agents = stage.size(AGENTS, 100);
  const [young, old] = [await busyTeam(stage, agents), await busyTeam(stage, agents, 30 * USUAL_HISTORY)];
  // Otherwise one process would be the warmer for having projected 30 times as much.
  for (const { muster } of [young, old]) await muster.launch();
  const { short, long } = await stage.interleave({
    short: () => statusLatency(stage, young),
    long: () => statusLatency(stage, old),
  });
  return { rows: [row('Status at 30 times the history', long, 'Muster at the usual history', short, 1.2)] };
}
