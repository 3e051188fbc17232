import assert from 'node:assert/strict';
import { Commits } from '../harness/commits.ts';
import { type Connection, withConnection } from '../harness/connection.ts';
import { Muster } from '../harness/muster.ts';
import { latencyRow, type Outcome } from '../harness/outcome.ts';
import type { Stage } from '../harness/stage.ts';
import { mean } from '../harness/statistics.ts';
import { type Agent, Fleet, type Report } from '../workload/fleet.ts';

const SHORT_PAST = 100;
const EVENTS_A_ROUND = 200;

export function* pastOf(agent: Agent, events: number): Generator<Report> {
  for (let count = 0; count < events; count++) yield { agent, event: agent.next() };
}

/** A young agent does not stay young, so each round takes a new one. Both agents get the same events. */
export async function measureLongPast(stage: Stage): Promise<Outcome> {
  const longPast = stage.size(100_000, 10_000);
  const fleet = new Fleet(stage.options.rounds + 2);
  const [veteran, ...youngsters] = fleet.agents as [Agent, ...Agent[]];
  const muster = await Muster.start(stage, 'muster serve', fleet);
  await muster.issueTokens(fleet);
  await muster.fill(pastOf(veteran, longPast));
  await muster.fill(youngsters.flatMap((agent) => [...pastOf(agent, SHORT_PAST)]));
  await muster.vacuum();
  const commits = await Commits.listen(stage, muster.databaseUrl);

  async function project(connection: Connection, agent: Agent): Promise<number> {
    const { position } = JSON.parse(await connection.send(agent.nextRequest()));
    const acknowledged = performance.now();
    return Math.max(0, (await commits.visibleAt(position)) - acknowledged);
  }

  async function round(connection: Connection): Promise<{ old: number; young: number }> {
    const youngster = youngsters.pop() as Agent;
    for (const agent of [veteran, youngster]) agent.restartAs(youngsters.length);
    const { head } = await muster.progress();
    const [old, young]: [number[], number[]] = [[], []];
    while (old.length < EVENTS_A_ROUND) {
      old.push(await project(connection, veteran));
      young.push(await project(connection, youngster));
    }
    assert.equal(await muster.storedAfter(head), 2 * EVENTS_A_ROUND, 'Muster lost events.');
    return { old: mean(old), young: mean(young) };
  }

  const { both } = await stage.interleave({ both: () => stage.timed(() => withConnection(muster.server.port, round)) });
  const [old, young] = [both.map((means) => means.old), both.map((means) => means.young)];
  const measure = `Projecting an event with ${longPast.toLocaleString('en-US')} behind it`;
  return { rows: [latencyRow(measure, old, `an agent with ${SHORT_PAST}`, young, 1.2)] };
}
