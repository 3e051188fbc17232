import assert from 'node:assert/strict';
import type { PilotEvent } from '@muster/domain';
import type { DigestReply, WorkReply } from '@muster/payload';
import { latency } from '../harness/load.ts';
import { contentOf, Muster } from '../harness/muster.ts';
import { latencyRow, type Outcome } from '../harness/outcome.ts';
import type { Stage } from '../harness/stage.ts';
import { Fleet, type Report } from '../workload/fleet.ts';
import { pastOf } from './long-past.ts';

const AGENTS = 50;
const FEW_ITEMS = 1000;
/** Events of one agent in a night. */
const NIGHT = 200;

const whole = (count: number): string => count.toLocaleString('en-US');

/** Each item is one run. One in ten fails first and is then taken by a second agent, and most reach a pull request. */
function* itemsOf({ agents }: Fleet, count: number, first = 0): Generator<Report> {
  for (let number = first; number < first + count; number++) {
    const key = `#${number}`;
    const outcomes = number % 10 === 0 ? (['failed', 'done'] as const) : (['done'] as const);
    for (const [attempt, outcome] of outcomes.entries()) {
      const kind = number % 3 === 0 ? 'pr.merge' : 'pr.open';
      const events: PilotEvent[] = [
        { type: 'run.started', data: { runId: `run-${number}`, objective: `Fix ${key}` } },
        { type: 'work.started', data: { key, repo: 'acme/shop', title: `The cart is wrong in case ${number}` } },
        { type: 'act.recorded', data: { kind, summary: `For ${key}`, ok: outcome === 'done', number } },
        { type: 'usage.reported', data: { inputTokens: 90_000, outputTokens: 7000, costUsd: 0.4 } },
        { type: 'work.finished', data: { key, outcome } },
        { type: 'run.ended', data: { outcome: 'completed' } },
      ];
      const agent = agents[(number + attempt) % agents.length];
      assert(agent);
      for (const event of events) yield { agent, event };
    }
  }
}

export async function measureWorkPage(stage: Stage): Promise<Outcome> {
  const many = stage.size(100_000, 10_000);
  const notes: string[] = [];
  async function turnAt(items: number): Promise<() => Promise<number>> {
    const fleet = new Fleet(AGENTS);
    const muster = await Muster.start(stage, `muster serve, ${items} items`, fleet);
    await muster.fill(itemsOf(fleet, items));
    await muster.vacuum();
    await muster.launch();
    const began = performance.now();
    await muster.callTool('work_status');
    notes.push(
      `The first page after a restart took ${whole(Math.round(performance.now() - began))} ms at ${whole(items)} items.`,
    );
    let total = items;
    const check = (body: string): void => assert.equal((JSON.parse(contentOf(body)) as WorkReply).total, total);
    return async () => {
      await muster.fill(itemsOf(fleet, 10, total));
      total += 10;
      return stage.timed(() =>
        latency(muster.server.port, muster.toolRequest('work_status'), stage.size(100, 25), check),
      );
    };
  }
  const { small, large } = await stage.interleave({ small: await turnAt(FEW_ITEMS), large: await turnAt(many) });
  return {
    rows: [latencyRow(`A page of work at ${whole(many)} items`, large, `Muster at ${whole(FEW_ITEMS)}`, small, 2)],
    notes,
  };
}

/** Both logs end in the same night. */
export async function measureDigest(stage: Stage): Promise<Outcome> {
  async function turnAfter(nights: number): Promise<() => Promise<number>> {
    const fleet = new Fleet(stage.size(AGENTS, 10));
    const muster = await Muster.start(stage, `muster serve, ${nights} nights`, fleet);
    for (const agent of fleet.agents) await muster.fill(pastOf(agent, (nights - 1) * NIGHT));
    const { head: since } = await muster.progress();
    for (const agent of fleet.agents) agent.restartAs(1);
    await muster.fill(fleet.agents.flatMap((agent) => [...pastOf(agent, NIGHT)]));
    await muster.vacuum();
    await muster.launch();
    const check = (body: string): void => assert((JSON.parse(contentOf(body)) as DigestReply).counts.done > 0);
    const request = muster.toolRequest('team_digest', { since });
    return () => stage.timed(() => latency(muster.server.port, request, stage.size(50, 25), check));
  }
  const { short, long } = await stage.interleave({ short: await turnAfter(1), long: await turnAfter(30) });
  return {
    rows: [latencyRow("A night's digest on a log of 30 nights", long, 'Muster on a log of that night', short, 1.2)],
  };
}
