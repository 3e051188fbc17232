import assert from 'node:assert/strict';
import { withConnection } from '../harness/connection.ts';
import { timeRequest } from '../harness/load.ts';
import { contentOf } from '../harness/muster.ts';
import { latencyRow, type Outcome } from '../harness/outcome.ts';
import type { Stage } from '../harness/stage.ts';
import { mean } from '../harness/statistics.ts';
import { loggedTeam, type Team } from './team.ts';

/** Where in the log the reads are, so that they fall at different distances from a saved state. */
const SHARES = [0.81, 0.88, 0.95];

async function pastTurn(stage: Stage, { muster, fleet }: Team): Promise<() => Promise<number>> {
  const { head } = await muster.progress();
  const check = (body: string): void => assert.equal(JSON.parse(contentOf(body)).total, fleet.agents.length);
  const requests = SHARES.map((share) =>
    muster.toolRequest('subordinate_status', { asOf: `${Math.round(head * share)}` }),
  );
  return () =>
    withConnection(muster.server.port, async (connection) => {
      const times: number[] = [];
      for (const request of requests) times.push(await stage.timed(() => timeRequest(connection, request, check)));
      return mean(times);
    });
}

export async function measurePast(stage: Stage): Promise<Outcome> {
  const [agents, events] = [stage.size(1000, 50), stage.size(1_000_000, 50_000)];
  const { long, short } = await stage.interleave({
    long: await pastTurn(stage, await loggedTeam(stage, agents, events)),
    short: await pastTurn(stage, await loggedTeam(stage, agents, events / 10)),
  });
  return {
    rows: [latencyRow(`\`asOf\` at ${events.toLocaleString('en')} events`, long, 'a tenth of the events', short, 2)],
  };
}
