import assert from 'node:assert/strict';
import type { PilotEvent } from '@muster/domain';
import type { StatusReply } from '@muster/payload';
import { type Connection, withConnection } from '../harness/connection.ts';
import { Muster } from '../harness/muster.ts';
import { latencyRow, type Outcome } from '../harness/outcome.ts';
import type { Stage } from '../harness/stage.ts';
import { median } from '../harness/statistics.ts';
import { Fleet } from '../workload/fleet.ts';
import { readAfterEvents, USUAL_HISTORY } from './team.ts';

const AGENTS = 1000;

/** With no checkout, no file can collide, and neither can an item: `#12` means nothing without a repository. */
const withoutCheckouts = (event: PilotEvent): PilotEvent =>
  event.type === 'tree.observed' ? { id: event.id, type: 'usage.reported', data: { runId: event.data.runId } } : event;

interface Contender {
  warned: number;
  port: number;
  /** Reports a few events, then gives the milliseconds of one read. */
  read(connection: Connection): Promise<number>;
}

async function contender(stage: Stage, label: string, reported: (event: PilotEvent) => PilotEvent): Promise<Contender> {
  const fleet = new Fleet(AGENTS);
  const muster = await Muster.start(stage, label, fleet);
  await muster.issueTokens(fleet);
  await muster.fill(
    [...fleet.busyHistory(USUAL_HISTORY)].map(({ agent, event }) => ({ agent, event: reported(event) })),
  );
  await muster.vacuum();
  const { flagged }: StatusReply = JSON.parse(await muster.callTool('subordinate_status'));
  const read = (connection: Connection): Promise<number> => readAfterEvents({ muster, fleet }, connection, reported);
  return { warned: flagged.warnings, port: muster.server.port, read };
}

/** The machine drifts by more than a tenth from second to second, so the two take turns read by read. */
function byTurns(reads: number, colliding: Contender, bare: Contender): Promise<{ some: number; none: number }> {
  return withConnection(colliding.port, (toColliding) =>
    withConnection(bare.port, async (toBare) => {
      const [some, none]: [number[], number[]] = [[], []];
      while (some.length < reads) {
        some.push(await colliding.read(toColliding));
        none.push(await bare.read(toBare));
      }
      return { some: median(some), none: median(none) };
    }),
  );
}

export async function measureWarnings(stage: Stage): Promise<Outcome> {
  const colliding = await contender(stage, 'muster serve, with checkouts', (event) => event);
  const bare = await contender(stage, 'muster serve, with no checkouts', withoutCheckouts);
  assert(colliding.warned > bare.warned, 'No agents collide, so there is nothing to measure.');
  const { both } = await stage.interleave({
    both: () => stage.timed(() => byTurns(stage.size(100, 25), colliding, bare)),
  });
  const [some, none] = [both.map((medians) => medians.some), both.map((medians) => medians.none)];
  const measure = `Status of 1,000 agents, ${colliding.warned} with warnings`;
  return { rows: [latencyRow(measure, some, 'the team with no checkouts', none, 1.1)] };
}
