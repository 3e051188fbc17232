import { setTimeout as sleep } from 'node:timers/promises';
import type { StatusReply } from '@muster/payload';
import { call } from './client.ts';
import type { Findings } from './findings.ts';
import type { ApiProgram } from './rig/index.ts';
import type { World } from './world.ts';
import type { Writer } from './writer.ts';

const GAP_MS = 150;

type Outcome = 'complete' | 'stale' | 'refused' | 'unanswered';

/** A stale reply may be behind. It must still hold the whole team, with each agent as it once was. */
function checkReply(findings: Findings, status: StatusReply, writers: Writer[], acknowledgedBefore: number[]): void {
  const [size, { total, counts, subordinates, stale }] = [writers.length, status];
  const whole = total === size && counts.working === size && subordinates.length === size;
  findings.require(whole, `a status had ${subordinates.length} entries and counts ${JSON.stringify(counts)}`);
  for (const [index, { instanceId, sent }] of writers.entries()) {
    const entry = subordinates.find((each) => each.instanceId === instanceId);
    const [shown, least] = [Number(entry?.workItem?.key.slice(1)), stale ? 1 : (acknowledgedBefore[index] ?? 0)];
    findings.require(
      shown >= least && shown <= sent,
      `a status showed ${instanceId} at report ${shown}, where ${least} was acknowledged and ${sent} sent`,
    );
    // A batch of the projector may end inside a report.
    const acts = entry?.actsCount;
    findings.require(
      acts === shown || (acts === shown - 1 && shown > least),
      `a status showed ${acts} acts of ${instanceId} at report ${shown}`,
    );
  }
}

export async function readStatus(world: World, api: ApiProgram, writers: Writer[]): Promise<Outcome> {
  const acknowledged = writers.map((writer) => writer.acknowledged);
  const route = '/v1/tools/subordinate_status';
  const reply = await call<{ success: boolean; content: string }>(api, world.access.leadToken, 'POST', route, {
    detail: 'summary',
  });
  if (!reply) return 'unanswered';
  if (!reply.body.success) {
    const isOutage = reply.status === 200 && JSON.parse(reply.body.content).error === 'database_unavailable';
    world.findings.require(isOutage, `a status call got ${JSON.stringify(reply)}`);
    return 'refused';
  }
  const status: StatusReply = JSON.parse(reply.body.content);
  checkReply(world.findings, status, writers, acknowledged);
  return status.stale ? 'stale' : 'complete';
}

/** A Lead that keeps asking one API. */
export async function keepReading(world: World, api: ApiProgram, writers: Writer[], stop: AbortSignal): Promise<void> {
  while (!stop.aborted) {
    world.findings.count(`status calls ${await readStatus(world, api, writers)}`);
    await sleep(GAP_MS);
  }
}
