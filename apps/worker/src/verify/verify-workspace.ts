import { compareCommands, type Database, firstGap, nextAgents } from '@muster/db';
import { NO_AGENT } from '@muster/domain';
import { type Difference, differences } from './differences.ts';
import { comparableProgress, verifyAgents } from './verify-agents.ts';

const PAGE_AGENTS = 100;

export interface Verification {
  agents: number;
  /** The views were compared at this position or later. */
  position: number;
  /** Events that the worker had not projected, so that no row could be compared with them. */
  eventsBehind: number;
  differences: number;
  /** The first position that the log lacks. */
  gapAt?: number;
}

export interface VerifyListener {
  onDifference(difference: Difference): void;
  onProgress?(done: number, total: number): void;
}

/** Replays a workspace's log and compares every row derived from it. It changes nothing, and runs beside the servers. */
export async function verifyWorkspace(
  db: Database,
  url: string,
  workspaceId: number,
  { onDifference, onProgress }: VerifyListener,
): Promise<Verification> {
  const { checkpoint, head } = await comparableProgress(db, workspaceId);
  const result = { agents: 0, position: checkpoint, eventsBehind: Math.max(0, head - checkpoint), differences: 0 };
  function report(found: Difference[]): void {
    result.differences += found.length;
    for (const difference of found) onDifference(difference);
  }

  if (checkpoint > head) report(differences(NO_AGENT, 'checkpoint', checkpoint, head));
  let events = 0;
  for (let afterId: string | undefined = NO_AGENT; afterId !== undefined; ) {
    const ids = await nextAgents(db, await comparableProgress(db, workspaceId), afterId, PAGE_AGENTS);
    for await (const compared of verifyAgents(db, workspaceId, ids)) {
      report(compared.differences);
      events += compared.events;
      onProgress?.(Math.min(events, checkpoint), checkpoint);
    }
    result.agents += ids.length;
    afterId = ids.at(-1);
  }
  for (const { instanceId, table, rowId, live, replayed } of await compareCommands(url, workspaceId))
    report(
      differences(
        instanceId,
        rowId === null ? 'roster' : `${table}.${rowId}`,
        live ?? undefined,
        replayed ?? undefined,
      ),
    );
  return { ...result, gapAt: await firstGap(db, workspaceId, head) };
}
