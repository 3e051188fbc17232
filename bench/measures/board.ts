import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { chromium, type Page } from 'playwright-core';
import { encodeRequest, withConnection } from '../harness/connection.ts';
import { latency, pace } from '../harness/load.ts';
import { Muster } from '../harness/muster.ts';
import { latencyRow, type Outcome, type Row } from '../harness/outcome.ts';
import type { Stage } from '../harness/stage.ts';
import { type Agent, Fleet } from '../workload/fleet.ts';
import { pastOf } from './long-past.ts';
import { busyTeam, type Team } from './team.ts';

const AGENTS = 1000;
const EVENTS_A_SECOND = 10;
const SCROLL_PIXELS_A_FRAME = 200;

const viewRequest = ({ access }: Muster, view: string): Buffer =>
  encodeRequest('GET', `/v1/board/${view}`, access.opsToken);

function report({ muster, fleet }: Team, seconds: number): Promise<unknown> {
  return pace(muster.server.port, { perSecond: EVENTS_A_SECOND, count: EVENTS_A_SECOND * seconds }, (connection) =>
    connection.send(fleet.nextAgent().nextRequest()),
  );
}

async function openBoard(stage: Stage, { server, access }: Muster): Promise<Page> {
  const executablePath = process.env.CHROMIUM ?? execFileSync('which', ['chromium'], { encoding: 'utf8' }).trim();
  const browser = await chromium.launch({ executablePath, args: ['--disable-gpu'] });
  stage.defer(() => browser.close());
  const page = await browser.newPage({ viewport: { width: 1280, height: 800 } });
  await page.goto(`http://127.0.0.1:${server.port}/board/`);
  await page.getByLabel('paste an ops token').fill(access.opsToken);
  await page.keyboard.press('Enter');
  await page.locator(`[aria-setsize="${AGENTS}"]`).first().waitFor();
  return page;
}

/** Runs in the page. A timer that is set again at once is late by the longest task before it, however short that is. */
const SCROLL_TO_THE_END = `new Promise((resolve) => {
  let [longest, last] = [0, performance.now()];
  const timer = setInterval(() => {
    longest = Math.max(longest, performance.now() - last);
    last = performance.now();
  });
  function frame() {
    const before = scrollY;
    scrollBy(0, ${SCROLL_PIXELS_A_FRAME});
    if (scrollY > before) return requestAnimationFrame(frame);
    clearInterval(timer);
    resolve(longest);
  }
  scrollTo(0, 0);
  frame();
})`;

/** A real browser has the board open while the fleet reports. */
export async function measureBoard(stage: Stage): Promise<Outcome> {
  const team = await busyTeam(stage, AGENTS);
  const { muster, fleet } = team;
  await muster.issueTokens(fleet);
  const page = await openBoard(stage, muster);
  const network = await page.context().newCDPSession(page);
  await network.send('Network.enable');
  let received = 0;
  network.on('Network.dataReceived', ({ dataLength }) => {
    received += dataLength;
  });
  // The browser counts only requests that begin after this.
  await page.reload();
  await page.locator('.agent-link').first().waitFor();
  const seconds = stage.size(20, 5);

  async function pushed(): Promise<number> {
    const [before, began] = [received, performance.now()];
    await stage.timed(() => report(team, seconds));
    assert(received > before, 'The board was sent nothing.');
    assert.equal(await page.locator('.connection').innerText(), 'Live');
    return (received - before) / (performance.now() - began);
  }

  async function polled(): Promise<number> {
    const whole = await withConnection(muster.server.port, (connection) =>
      connection.send(viewRequest(muster, 'fleet')),
    );
    return Buffer.byteLength(whole) / 1000;
  }

  async function scrolled(): Promise<number> {
    const [longest] = await Promise.all([page.evaluate<number>(SCROLL_TO_THE_END), report(team, 8)]);
    assert.equal(await page.locator(`[aria-posinset="${AGENTS}"]`).count(), 1, 'The last agent was not reached.');
    return longest;
  }

  const figures = await stage.interleave({ pushed, polled, scrolled });
  return {
    rows: [
      {
        measure: `An open board of 1,000 agents, at ${EVENTS_A_SECOND} events a second`,
        unit: 'kB/s',
        muster: figures.pushed,
        baseline: { label: 'the whole fleet each second', values: figures.polled },
        target: { atMost: 1 / 50 },
      },
      { measure: 'Longest task while scrolling through 1,000 agents', unit: 'ms', muster: figures.scrolled },
    ],
  };
}

/** The page draws an agent's newest 1,000 events, so one with fewer has less to draw. */
export async function measureAgentPage(stage: Stage): Promise<Outcome> {
  const pasts = { old: stage.size(100_000, 10_000), grown: 1000, young: 100 };
  const fleet = new Fleet(3);
  const [old, grown, young] = fleet.agents as [Agent, Agent, Agent];
  const muster = await Muster.start(stage, 'muster serve', fleet);
  for (const agent of fleet.agents) agent.restartAs(0);
  await muster.fill(pastOf(old, pasts.old));
  await muster.fill([...pastOf(grown, pasts.grown), ...pastOf(young, pasts.young)]);
  await muster.vacuum();

  const pageOf =
    ({ instanceId }: Agent) =>
    (): Promise<number> =>
      stage.timed(() =>
        latency(muster.server.port, viewRequest(muster, `agent?instanceId=${instanceId}`), stage.size(50, 15), (body) =>
          assert.notDeepEqual(JSON.parse(body).timeline.runs, {}),
        ),
      );
  const figures = await stage.interleave({ old: pageOf(old), grown: pageOf(grown), young: pageOf(young) });
  const measure = `An agent's page with ${pasts.old.toLocaleString('en-US')} events behind it`;
  const beside = (age: 'grown' | 'young'): Row =>
    latencyRow(measure, figures.old, `with ${pasts[age].toLocaleString('en-US')}`, figures[age], 1.2);
  return { rows: [beside('grown'), { ...beside('young'), target: undefined }] };
}
