import assert from 'node:assert/strict';
import { type EarlierRelease, releaseRow, releaseTurn } from '../baselines/earlier-release.ts';
import { EmmettPeer, TUNED } from '../baselines/emmett-peer.ts';
import { encodeRequest, sendOnce, withConnection } from '../harness/connection.ts';
import type { Muster } from '../harness/muster.ts';
import type { Outcome } from '../harness/outcome.ts';
import type { Stage } from '../harness/stage.ts';
import { until } from '../harness/until.ts';
import { Fleet } from '../workload/fleet.ts';
import { busyTeam, substanceOf } from './team.ts';

const AGENTS = 1000;
const historyOf = (stage: Stage): number => stage.size(100, 20);

type Turn = () => Promise<number>;

async function rebuild({ server: { port }, access: { opsToken } }: Muster | EarlierRelease): Promise<void> {
  const { id } = await sendOnce<{ id: string }>(port, encodeRequest('POST', '/v1/rebuilds', opsToken, {}));
  const request = encodeRequest('GET', `/v1/rebuilds/${id}`, opsToken);
  await withConnection(port, async (connection) => {
    const stateNow = async (): Promise<string> => JSON.parse(await connection.send(request)).state;
    await until('the rebuild', async () => (await stateNow()) !== 'running', 25);
    assert.equal(await stateNow(), 'done');
  });
}

async function musterTurn(stage: Stage): Promise<Turn> {
  const { muster } = await busyTeam(stage, AGENTS, historyOf(stage));
  return async () => {
    const { head, generation } = await muster.progress();
    const before = substanceOf(await muster.callTool('subordinate_status'));
    const began = performance.now();
    await stage.timed(() => rebuild(muster));
    const seconds = (performance.now() - began) / 1000;
    assert.notEqual((await muster.progress()).generation, generation);
    assert.equal(await muster.storedAfter(0), head);
    assert.deepEqual(substanceOf(await muster.callTool('subordinate_status')), before);
    const oldRows = muster.db.selectFrom('generations').select('generation').where('state', '<>', 'live');
    await until('the old rows to go', async () => (await oldRows.execute()).length === 0, 50);
    return head / seconds;
  };
}

function earlierTurn(stage: Stage): Promise<Turn | undefined> {
  const fleet = new Fleet(AGENTS);
  return releaseTurn(stage, fleet, async (release) => {
    await release.fill(fleet.busyHistory(historyOf(stage)));
    const { rows } = await release.client.query('select position::int from log_heads');
    const oldRows = "select from generations where state <> 'live'";
    return async () => {
      const began = performance.now();
      await rebuild(release);
      const seconds = (performance.now() - began) / 1000;
      await until('its old rows to go', async () => (await release.client.query(oldRows)).rowCount === 0, 50);
      return rows[0].position / seconds;
    };
  });
}

/** Emmett pays the same for every event, so the head of the log gives its rate. Its start is not timed. */
async function emmettTurn(stage: Stage): Promise<Turn> {
  const emmett = await EmmettPeer.start(stage);
  await withConnection(emmett.port, async (connection) => {
    for (const agent of new Fleet(AGENTS).agents) await connection.send(agent.nextRequest(stage.size(6, 3)));
  });
  await emmett.vacuum();
  const events = await emmett.stored();
  let turns = 0;
  return () =>
    emmett.projecting({ name: `rebuild-${++turns}`, pulling: TUNED }, async () => {
      await emmett.reach(TUNED.batchSize + 1);
      const [{ folded }, began] = [await emmett.progress(), performance.now()];
      await emmett.reach(events);
      const seconds = (performance.now() - began) / 1000;
      assert.equal((await emmett.progress()).folded, events, 'Emmett lost events.');
      return (events - folded) / seconds;
    });
}

export async function measureRebuild(stage: Stage): Promise<Outcome> {
  const { muster, emmett, earlier } = await stage.interleave({
    muster: await musterTurn(stage),
    emmett: await emmettTurn(stage),
    earlier: await earlierTurn(stage),
  });
  const baseline = { label: 'Emmett, tuned, with the same fold', values: emmett };
  const row = { measure: 'Rebuild', unit: 'events/s', muster };
  return {
    rows: [{ ...row, baseline, target: { atLeast: 20 } }, ...releaseRow({ ...row, target: { atLeast: 1 } }, earlier)],
  };
}
