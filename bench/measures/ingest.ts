import assert from 'node:assert/strict';
import { EmmettPeer, TUNED } from '../baselines/emmett-peer.ts';
import { startBaseline } from '../baselines/start-baseline.ts';
import { saturate } from '../harness/load.ts';
import { Muster } from '../harness/muster.ts';
import type { Outcome, Row, Series } from '../harness/outcome.ts';
import type { Stage } from '../harness/stage.ts';
import { Feed } from '../workload/feed.ts';
import { Fleet } from '../workload/fleet.ts';

const AGENTS = 1000;

interface Shape {
  clients: number;
  eventsEach: number;
}

interface Figures {
  rate: number;
  /** From the last reply until the worker had projected it. */
  catchUpMs?: number;
}

type Turn = () => Promise<Figures>;

/** Each call floods the server for one turn, and gives the events that it acknowledged. */
function flooder(
  stage: Stage,
  port: number,
  fleet: Fleet,
  { clients, eventsEach }: Shape,
): () => Promise<{ events: number; rate: number }> {
  const feed = new Feed(fleet, clients, eventsEach);
  let mostRequests = clients;
  return async () => {
    const ready = feed.clients(mostRequests * 1.5);
    const { requests, seconds } = await stage.timed(() => saturate(port, ready, stage.size(1500, 700)));
    mostRequests = Math.max(mostRequests, requests);
    return { events: requests * eventsEach, rate: (requests * eventsEach) / seconds };
  };
}

async function musterTurn(stage: Stage, shape: Shape, command: 'serve' | 'api'): Promise<Turn> {
  const fleet = new Fleet(AGENTS);
  const muster = await Muster.start(stage, `muster ${command}`, fleet, command);
  await muster.issueTokens(fleet);
  const flood = flooder(stage, muster.server.port, fleet, shape);
  return async () => {
    const { head } = await muster.progress();
    const { events, rate } = await flood();
    const ended = performance.now();
    if (command === 'serve') await muster.caughtUp();
    const catchUpMs = performance.now() - ended;
    assert.equal(await muster.storedAfter(head), events, 'Muster lost events.');
    return { rate, catchUpMs };
  };
}

async function bareTurn(stage: Stage, shape: Shape): Promise<Turn> {
  const databaseUrl = await stage.createDatabase();
  const { port } = await startBaseline(stage, 'bare', databaseUrl);
  const client = await stage.connect(databaseUrl);
  const flood = flooder(stage, port, new Fleet(AGENTS), shape);
  let stored = 0;
  return async () => {
    const { events, rate } = await flood();
    const { rows } = await client.query('select count(*)::int from bare_events where position > $1', [stored]);
    assert.equal(rows[0].count, events, 'The bare route lost events.');
    stored += events;
    return { rate };
  };
}

async function emmettTurn(stage: Stage, shape: Shape): Promise<Turn> {
  const emmett = await EmmettPeer.start(stage);
  const flood = flooder(stage, emmett.port, new Fleet(AGENTS), shape);
  let stored = 0;
  return async () => {
    const { events, rate } = await emmett.projecting({ name: 'live', pulling: TUNED }, flood);
    stored += events;
    assert.equal(await emmett.stored(), stored, 'Emmett lost events.');
    return { rate };
  };
}

const rates = (figures: Figures[]): number[] => figures.map(({ rate }) => rate);

function rateRow(measure: string, muster: Figures[], label: string, other: Figures[], atLeast?: number): Row {
  const baseline: Series = { label, values: rates(other) };
  return {
    measure,
    unit: 'events/s',
    muster: rates(muster),
    baseline,
    target: atLeast === undefined ? undefined : { atLeast },
  };
}

function catchUpRow(measure: string, figures: Figures[]): Row {
  return { measure, unit: 'ms', muster: figures.map(({ catchUpMs = 0 }) => catchUpMs) };
}

export async function measureIngest(stage: Stage): Promise<Outcome> {
  const shape = { clients: 64, eventsEach: 1 };
  const { stopped, running, bare, emmett } = await stage.interleave({
    stopped: await musterTurn(stage, shape, 'api'),
    running: await musterTurn(stage, shape, 'serve'),
    bare: await bareTurn(stage, shape),
    emmett: await emmettTurn(stage, shape),
  });
  return {
    rows: [
      rateRow('One event a request, worker stopped', stopped, 'bare INSERT route', bare, 1.25),
      rateRow('One event a request', running, 'bare INSERT route', bare, 0.8),
      rateRow('One event a request', running, 'Emmett with its projector', emmett, 2),
      catchUpRow('One event a request: projected after the flood', running),
    ],
  };
}

export async function measureBatches(stage: Stage): Promise<Outcome> {
  const shape = { clients: 16, eventsEach: 100 };
  const { stopped, running, bare } = await stage.interleave({
    stopped: await musterTurn(stage, shape, 'api'),
    running: await musterTurn(stage, shape, 'serve'),
    bare: await bareTurn(stage, shape),
  });
  return {
    rows: [
      rateRow('100 events a request, worker stopped', stopped, 'bare multi-row INSERT', bare),
      rateRow('100 events a request', running, 'bare multi-row INSERT', bare, 0.4),
      catchUpRow('100 events a request: projected after the flood', running),
    ],
  };
}
