import assert from 'node:assert/strict';
import { releaseRow, releaseTurn } from '../baselines/earlier-release.ts';
import { startBaseline } from '../baselines/start-baseline.ts';
import { encodeRequest, sendOnce, withConnection } from '../harness/connection.ts';
import { latency } from '../harness/load.ts';
import { contentOf } from '../harness/muster.ts';
import { latencyRow, type Outcome } from '../harness/outcome.ts';
import type { Stage } from '../harness/stage.ts';
import { median } from '../harness/statistics.ts';
import { Fleet } from '../workload/fleet.ts';
import {
  busyTeam,
  checkStatus,
  type ReadTeam,
  readAfterEvents,
  statusLatency,
  substanceOf,
  type Team,
  USUAL_HISTORY,
} from './team.ts';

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

async function foldTurn(stage: Stage, { muster, fleet }: Team): Promise<Turn> {
  const { port } = await startBaseline(stage, 'fold-on-read', muster.databaseUrl);
  const request = encodeRequest('GET', '/status', '');
  const { content } = await sendOnce<{ content: string }>(port, request);
  assert.deepEqual(substanceOf(content), substanceOf(await muster.callTool('subordinate_status')));
  return () => latency(port, request, stage.size(3, 1), (body) => checkStatus(contentOf(body), fleet.agents.length));
}

function liveTurn(stage: Stage, team: ReadTeam): Turn {
  return () =>
    withConnection(team.muster.server.port, async (connection) => {
      const times: number[] = [];
      while (times.length < stage.size(100, 25)) times.push(await readAfterEvents(team, connection));
      return median(times);
    });
}

function earlierTurn(stage: Stage, turnOf: (team: ReadTeam) => Turn): Promise<Turn | undefined> {
  const fleet = new Fleet(AGENTS);
  return releaseTurn(stage, fleet, async (muster) => {
    await muster.fill(fleet.busyHistory(USUAL_HISTORY));
    return turnOf({ muster, fleet });
  });
}

export async function measureStatus(stage: Stage): Promise<Outcome> {
  const [team, tenth] = [await busyTeam(stage, AGENTS), await busyTeam(stage, AGENTS / 10)];
  const reporting = await busyTeam(stage, AGENTS);
  await reporting.muster.issueTokens(reporting.fleet);
  const { large, live, small, names, folded, earlier, earlierLive } = await stage.interleave({
    large: () => statusLatency(stage, team),
    live: liveTurn(stage, reporting),
    small: () => statusLatency(stage, tenth),
    names: await namesTurn(stage, team),
    folded: await foldTurn(stage, team),
    earlier: await earlierTurn(stage, (own) => () => statusLatency(stage, own)),
    earlierLive: await earlierTurn(stage, (own) => liveTurn(stage, own)),
  });
  const measure = 'Status of 1,000 agents';
  const whileLive = `${measure}, five events between reads`;
  return {
    rows: [
      latencyRow(measure, large, 'bare SELECT of 1,000 names', names, 2.5),
      latencyRow(whileLive, live, 'bare SELECT of 1,000 names', names, 4),
      latencyRow(measure, large, 'the same reply folded at read time', folded, 1 / 20),
      latencyRow(measure, large, 'Muster with 100 agents', small, 5),
      ...releaseRow({ measure, unit: 'ms', muster: large, target: { atMost: 1 } }, earlier),
      ...releaseRow({ measure: whileLive, unit: 'ms', muster: live, target: { atMost: 1 } }, earlierLive),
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
  return { rows: [latencyRow('Status at 30 times the history', long, 'Muster at the usual history', short, 1.2)] };
}
