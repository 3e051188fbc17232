import assert from 'node:assert/strict';
import { releaseRow, releaseTurn } from '../baselines/earlier-release.ts';
import { EmmettPeer, type ProjectorSettings } from '../baselines/emmett-peer.ts';
import { Commits } from '../harness/commits.ts';
import { sendOnce } from '../harness/connection.ts';
import { pace } from '../harness/load.ts';
import { Muster } from '../harness/muster.ts';
import type { Outcome, Row, Target } from '../harness/outcome.ts';
import type { Stage } from '../harness/stage.ts';
import { percentile } from '../harness/statistics.ts';
import { Fleet } from '../workload/fleet.ts';

const AGENTS = 1000;
const PER_SECOND = 200;
/** Emmett's default batch. It polls at its configured pace only after a full one; until then it backs off. */
const BACKLOG = 100;

type Turn = () => Promise<number[]>;

async function backlog(port: number, fleet: Fleet): Promise<number> {
  return (await sendOnce<{ position: number }>(port, fleet.nextAgent().nextRequest(BACKLOG))).position;
}

/** Milliseconds from each reply to the commit that shows its event. */
async function delays(stage: Stage, port: number, fleet: Fleet, commits: Commits): Promise<number[]> {
  const acknowledged: { position: number; at: number }[] = [];
  await stage.timed(() =>
    pace(port, { perSecond: PER_SECOND, count: stage.size(400, 200) }, async (connection) => {
      const body = await connection.send(fleet.nextAgent().nextRequest());
      acknowledged.push({ at: performance.now(), position: JSON.parse(body).position });
    }),
  );
  const waits: number[] = [];
  for (const { position, at } of acknowledged) waits.push(Math.max(0, (await commits.visibleAt(position)) - at));
  return waits;
}

async function musterTurn(stage: Stage): Promise<Turn> {
  const fleet = new Fleet(AGENTS);
  const muster = await Muster.start(stage, 'muster serve', fleet);
  await muster.issueTokens(fleet);
  const commits = await Commits.listen(stage, muster.databaseUrl);
  return async () => {
    const head = await backlog(muster.server.port, fleet);
    await muster.callTool('list_subordinates');
    await commits.visibleAt(head);
    const waits = await delays(stage, muster.server.port, fleet, commits);
    assert.equal(await muster.storedAfter(head), waits.length, 'Muster lost events.');
    return waits;
  };
}

function earlierTurn(stage: Stage): Promise<Turn | undefined> {
  const fleet = new Fleet(AGENTS);
  return releaseTurn(stage, fleet, async (release) => {
    const { port } = release.server;
    const commits = await Commits.listen(stage, release.databaseUrl);
    return async () => {
      const head = await backlog(port, fleet);
      await sendOnce(port, release.toolRequest('list_subordinates'));
      await commits.visibleAt(head);
      return delays(stage, port, fleet, commits);
    };
  });
}

async function emmettTurn(stage: Stage, pulling?: ProjectorSettings['pulling']): Promise<Turn> {
  const fleet = new Fleet(AGENTS);
  const emmett = await EmmettPeer.start(stage);
  const commits = await Commits.listen(stage, emmett.databaseUrl);
  return async () => {
    const head = await backlog(emmett.port, fleet);
    const waits = await emmett.projecting({ name: 'live', pulling, notify: true }, async () => {
      await commits.visibleAt(head);
      return delays(stage, emmett.port, fleet, commits);
    });
    assert.equal(await emmett.stored(), head + waits.length, 'Emmett lost events.');
    return waits;
  };
}

export async function measureVisibility(stage: Stage): Promise<Outcome> {
  const { muster, standard, fastest, earlier } = await stage.interleave({
    muster: await musterTurn(stage),
    standard: await emmettTurn(stage),
    fastest: await emmettTurn(stage, { pullingFrequencyInMs: 0 }),
    earlier: await earlierTurn(stage),
  });
  const row = (rank: 50 | 99, label: string, other: number[][], target?: Target): Row => ({
    measure: `Acknowledged to visible, p${rank}`,
    unit: 'ms',
    muster: muster.map((waits) => percentile(waits, rank / 100)),
    baseline: { label, values: other.map((waits) => percentile(waits, rank / 100)) },
    target,
  });
  return {
    rows: [
      row(50, 'Emmett by default', standard, { atMost: 1 / 20 }),
      row(50, 'Emmett polling without pause', fastest, { atMost: 1 }),
      row(99, 'Emmett by default', standard),
      row(99, 'Emmett polling without pause', fastest),
      ...releaseRow(
        row(50, '', [], { atMost: 1 }),
        earlier.map((waits) => percentile(waits, 0.5)),
      ),
    ],
  };
}
