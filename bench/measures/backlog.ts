import assert from 'node:assert/strict';
import { LEAD_ID } from '@muster/db';
import { type Inbox, type Order, type PilotEvent, prepareServerEvent } from '@muster/domain';
import { Connection, encodeRequest, withConnection } from '../harness/connection.ts';
import { Muster } from '../harness/muster.ts';
import { latencyRow, type Outcome } from '../harness/outcome.ts';
import type { Stage } from '../harness/stage.ts';
import { median } from '../harness/statistics.ts';
import { type Agent, Fleet } from '../workload/fleet.ts';

const PILOTS = 200;
const [FEW_GOALS, MANY_GOALS] = [10, 10_000];
const TEAM = 10_000;

const goalOf = (number: number): { repo: string; objective: string; workItem: { key: string } } => ({
  repo: 'shop',
  objective: `Close issue ${number}, and add a test for it.`,
  workItem: { key: `#${number}` },
});

/** Busy Pilots that each hold an inbox poll open, and a backlog whose older half waits for items that are not done. */
async function busyPool(stage: Stage, goals: number): Promise<() => Promise<number>> {
  const fleet = new Fleet(PILOTS);
  const muster = await Muster.start(stage, `muster serve, ${goals} waiting goals`, fleet);
  const { port } = muster.server;
  await muster.issueTokens(fleet);
  const starts = (runId: string): PilotEvent[] => [{ type: 'run.started', data: { runId, objective: 'Close it' } }];
  const connects: PilotEvent = { type: 'agent.connected', data: { orders: 'loop', repo: 'acme/shop' } };
  await muster.fill(fleet.agents.flatMap((agent) => [connects, ...starts('first')].map((event) => ({ agent, event }))));
  let delegated = 0;
  await muster.append(
    Array.from({ length: goals }, () => {
      const needs = ++delegated <= goals / 2 ? [`ENG-${delegated}`] : undefined;
      const data = { ...goalOf(delegated), runId: `goal-${delegated}`, needs };
      return prepareServerEvent(LEAD_ID, { type: 'goal.queued', data });
    }),
  );
  await muster.caughtUp();
  await muster.vacuum();

  function listening(agent: Agent): { agent: Agent; key: string; poll(): Promise<Order>; next: Promise<Order> } {
    const connection = new Connection(port);
    stage.defer(() => connection.close());
    const request = encodeRequest('GET', `/v1/instances/${agent.instanceId}/inbox?waitMs=60000`, agent.token);
    async function awaitOrder(): Promise<Order> {
      for (;;) {
        const [order] = (JSON.parse(await connection.send(request)) as Inbox).orders;
        if (order) return order;
      }
    }
    function poll(): Promise<Order> {
      const order = awaitOrder();
      // The polls that are open at the end are cut.
      order.catch(() => {});
      return order;
    }
    return { agent, key: '#0', poll, next: poll() };
  }
  const pilots = fleet.agents.map(listening);

  async function turnOver(connection: Connection): Promise<number> {
    const pilot = pilots.shift();
    assert(pilot);
    const began = performance.now();
    await connection.send(
      pilot.agent.request([
        { type: 'work.finished', data: { key: pilot.key, outcome: 'done' } },
        { type: 'run.ended', data: { outcome: 'completed' } },
      ]),
    );
    const { runId, workItem } = await pilot.next;
    const ms = performance.now() - began;
    assert(runId && workItem);
    await connection.send(pilot.agent.request(starts(runId)));
    pilots.push({ ...pilot, key: workItem.key, next: pilot.poll() });
    await muster.callTool('delegate_goal', goalOf(++delegated));
    await muster.caughtUp();
    return ms;
  }

  return () =>
    withConnection(port, async (connection) => {
      const samples: number[] = [];
      while (samples.length < stage.size(40, 10)) samples.push(await stage.timed(() => turnOver(connection)));
      return median(samples);
    });
}

export async function measureBacklog(stage: Stage): Promise<Outcome> {
  const turns = { many: await busyPool(stage, MANY_GOALS), few: await busyPool(stage, FEW_GOALS) };
  const { many, few } = await stage.interleave(turns);
  const measure = `From free to the next goal, ${PILOTS} Pilots and 10,000 goals`;
  return { rows: [latencyRow(measure, many, `with ${FEW_GOALS} goals`, few, 1.5)] };
}

/** One agent reports without a pause while its Lead changes a rule for the whole team. */
export async function measureRules(stage: Stage): Promise<Outcome> {
  const fleet = new Fleet(TEAM);
  const muster = await Muster.start(stage, `muster serve, ${TEAM} agents`, fleet);
  const agent = fleet.nextAgent();
  agent.token = muster.access.opsToken;
  await muster.caughtUp();
  await muster.vacuum();

  let maxTokens = 1_000_000;
  async function change(connection: Connection): Promise<{ longestMs: number; wholeMs: number }> {
    const [began, { head }] = [performance.now(), await muster.progress()];
    let [wholeMs, longestMs, reports] = [0, 0, 0];
    const changing = muster.callTool('set_direction', { maxTokens: maxTokens++ }).finally(() => {
      wholeMs = performance.now() - began;
    });
    for (; wholeMs === 0; reports++) {
      const sentAt = performance.now();
      await connection.send(agent.nextRequest());
      longestMs = Math.max(longestMs, performance.now() - sentAt);
    }
    await changing;
    await muster.caughtUp();
    assert.equal(await muster.storedAfter(head), 1 + TEAM + reports, 'Not every agent was told once.');
    return { longestMs, wholeMs };
  }

  const { changes } = await stage.interleave({
    changes: () => stage.timed(() => withConnection(muster.server.port, change)),
  });
  return {
    rows: [
      {
        measure: 'Slowest report while a rule changes for 10,000 agents',
        unit: 'ms',
        muster: changes.map(({ longestMs }) => longestMs),
      },
      { measure: 'Telling that rule to all of them', unit: 'ms', muster: changes.map(({ wholeMs }) => wholeMs) },
    ],
  };
}
