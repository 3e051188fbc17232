import assert from 'node:assert/strict';
import type { PilotEvent } from '@muster/domain';
import type { StatusReply } from '@muster/payload';
import { withConnection } from '../harness/connection.ts';
import { Muster } from '../harness/muster.ts';
import { latencyRow, type Outcome } from '../harness/outcome.ts';
import type { Stage } from '../harness/stage.ts';
import { Fleet } from '../workload/fleet.ts';
import { statusLatency, USUAL_HISTORY } from './team.ts';

const AGENTS = 1000;
/** So that every read has changed claims to take in. */
const EVENTS_BETWEEN_READS = 5;

/** With no checkout, no file can collide, and neither can an item: `#12` means nothing without a repository. */
const withoutClaims = (event: PilotEvent): PilotEvent =>
  event.type === 'tree.observed' ? { id: event.id, type: 'usage.reported', data: { runId: event.data.runId } } : event;

async function contender(
  stage: Stage,
  label: string,
  reported: (event: PilotEvent) => PilotEvent,
): Promise<{ warned: number; turn(): Promise<number> }> {
  const fleet = new Fleet(AGENTS);
  const muster = await Muster.start(stage, label, fleet);
  await muster.issueTokens(fleet);
  await muster.fill(
    [...fleet.busyHistory(USUAL_HISTORY)].map(({ agent, event }) => ({ agent, event: reported(event) })),
  );
  await muster.vacuum();
  const { flagged }: StatusReply = JSON.parse(await muster.callTool('subordinate_status'));
  const turn = (): Promise<number> =>
    withConnection(muster.server.port, (connection) =>
      statusLatency(stage, { muster, fleet }, async () => {
        for (let count = 0; count < EVENTS_BETWEEN_READS; count++) {
          const agent = fleet.nextAgent();
          await connection.send(agent.request([reported(agent.next())]));
        }
        await muster.caughtUp();
      }),
    );
  return { warned: flagged.warnings, turn };
}

export async function measureWarnings(stage: Stage): Promise<Outcome> {
  const claiming = await contender(stage, 'muster serve, with claims', (event) => event);
  const bare = await contender(stage, 'muster serve, with nothing to claim', withoutClaims);
  assert(claiming.warned > bare.warned, 'No agents collide, so there is nothing to measure.');
  const { some, none } = await stage.interleave({ some: claiming.turn, none: bare.turn });
  const measure = `Status of 1,000 agents, ${claiming.warned} with warnings`;
  return { rows: [latencyRow(measure, some, 'the team with nothing to claim', none, 1.1)] };
}
