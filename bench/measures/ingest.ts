import assert from 'node:assert/strict';
import { releaseRow, releaseTurn } from '../baselines/earlier-release.ts';
import { EmmettPeer, TUNED } from '../baselines/emmett-peer.ts';
import { startBaseline } from '../baselines/start-baseline.ts';
import { saturate } from '../harness/load.ts';
import { Muster } from '../harness/muster.ts';
import type { Outcome, Row, Series } from '../harness/outcome.ts';
import type { Stage } from '../harness/stage.ts';
import { Feed } from '../workload/feed.ts';
import { Fleet, type Script } from '../workload/fleet.ts';
import { recordedScript } from '../workload/recorded.ts';

const AGENTS = 1000;

interface Shape {
  clients: number;
  eventsEach: number;
  script?: Script;
}

interface Figures {
  rate: number;
  /** Counted until the worker had projected the last event, so that lag buys nothing. */
  visibleRate: number;
}

type Turn = () => Promise<Figures>;

/** Each call floods the server for one turn, waits until it has caught up, and gives the events that it acknowledged. */
function flooder(
  stage: Stage,
  port: number,
  fleet: Fleet,
  { clients, eventsEach }: Shape,
  caughtUp = async (): Promise<void> => {},
): () => Promise<Figures & { events: number }> {
  const feed = new Feed(fleet, clients, eventsEach);
  let mostRequests = clients;
  return async () => {
    const ready = feed.clients(mostRequests * 1.5);
    const began = performance.now();
    const { requests, seconds } = await stage.timed(() => saturate(port, ready, stage.size(1500, 700)));
    await stage.timed(caughtUp);
    mostRequests = Math.max(mostRequests, requests);
    const events = requests * eventsEach;
    return { events, rate: events / seconds, visibleRate: (events * 1000) / (performance.now() - began) };
  };
}

async function musterTurn(stage: Stage, shape: Shape, command: 'serve' | 'api'): Promise<Turn> {
  const fleet = new Fleet(AGENTS, shape.script);
  const muster = await Muster.start(stage, `muster ${command}`, fleet, command);
  await muster.issueTokens(fleet);
  const flood = flooder(
    stage,
    muster.server.port,
    fleet,
    shape,
    command === 'serve' ? () => muster.caughtUp() : undefined,
  );
  return async () => {
    const { head } = await muster.progress();
    const figures = await flood();
    assert.equal(await muster.storedAfter(head), figures.events, 'Muster lost events.');
    return figures;
  };
}

function earlierTurn(stage: Stage, shape: Shape): Promise<Turn | undefined> {
  const fleet = new Fleet(AGENTS, shape.script);
  return releaseTurn(stage, fleet, (release) =>
    flooder(stage, release.server.port, fleet, shape, () => release.caughtUp()),
  );
}

async function bareTurn(stage: Stage, shape: Shape): Promise<Turn> {
  const databaseUrl = await stage.createDatabase();
  const { port } = await startBaseline(stage, 'bare', databaseUrl);
  const client = await stage.connect(databaseUrl);
  const flood = flooder(stage, port, new Fleet(AGENTS, shape.script), shape);
  let stored = 0;
  return async () => {
    const { events, ...figures } = await flood();
    const { rows } = await client.query('select count(*)::int from bare_events where position > $1', [stored]);
    assert.equal(rows[0].count, events, 'The bare route lost events.');
    stored += events;
    return figures;
  };
}

async function emmettTurn(stage: Stage, shape: Shape): Promise<Turn> {
  const emmett = await EmmettPeer.start(stage);
  const flood = flooder(stage, emmett.port, new Fleet(AGENTS, shape.script), shape);
  let stored = 0;
  return async () => {
    const { events, ...figures } = await emmett.projecting({ name: 'live', pulling: TUNED }, flood);
    stored += events;
    assert.equal(await emmett.stored(), stored, 'Emmett lost events.');
    return figures;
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

const untilVisible = (figures: Figures[]): Figures[] => figures.map((each) => ({ ...each, rate: each.visibleRate }));

function releaseRows(measure: string, muster: Figures[], earlier: Figures[], atLeast: number): Row[] {
  const unit = 'events/s';
  return [
    ...releaseRow({ measure, unit, muster: rates(muster), target: { atLeast } }, rates(earlier)),
    ...releaseRow(
      { measure: `${measure}, until all is visible`, unit, muster: rates(untilVisible(muster)) },
      rates(untilVisible(earlier)),
    ),
  ];
}

export async function measureIngest(stage: Stage): Promise<Outcome> {
  const shape = { clients: 64, eventsEach: 1 };
  const { stopped, running, bare, emmett, earlier } = await stage.interleave({
    stopped: await musterTurn(stage, shape, 'api'),
    running: await musterTurn(stage, shape, 'serve'),
    bare: await bareTurn(stage, shape),
    emmett: await emmettTurn(stage, shape),
    earlier: await earlierTurn(stage, shape),
  });
  return {
    rows: [
      rateRow('One event a request, worker stopped', stopped, 'bare INSERT route', bare, 1.25),
      rateRow('One event a request', running, 'bare INSERT route', bare, 1.3),
      rateRow('One event a request', running, 'Emmett with its projector', emmett, 2),
      rateRow('One event a request, until all is visible', untilVisible(running), 'bare INSERT route', bare),
      ...releaseRows('One event a request', running, earlier, 1),
    ],
  };
}

export async function measureBatches(stage: Stage): Promise<Outcome> {
  const shape = { clients: 16, eventsEach: 100 };
  const { stopped, running, bare, earlier } = await stage.interleave({
    stopped: await musterTurn(stage, shape, 'api'),
    running: await musterTurn(stage, shape, 'serve'),
    bare: await bareTurn(stage, shape),
    earlier: await earlierTurn(stage, shape),
  });
  return {
    rows: [
      rateRow('100 events a request, worker stopped', stopped, 'bare multi-row INSERT', bare),
      rateRow('100 events a request', running, 'bare multi-row INSERT', bare, 0.4),
      rateRow('100 events a request, until all is visible', untilVisible(running), 'bare multi-row INSERT', bare),
      ...releaseRows('100 events a request', running, earlier, 1.3),
    ],
  };
}

export async function measureMix(stage: Stage): Promise<Outcome> {
  const shape = { clients: 64, ...(await recordedScript(stage)) };
  const { running, bare } = await stage.interleave({
    running: await musterTurn(stage, shape, 'serve'),
    bare: await bareTurn(stage, shape),
  });
  const measure = `Events as hooks send them, ${shape.eventsEach} a request`;
  return {
    rows: [
      rateRow(measure, running, 'bare INSERT route', bare),
      rateRow(`${measure}, until all is visible`, untilVisible(running), 'bare INSERT route', bare),
    ],
  };
}
