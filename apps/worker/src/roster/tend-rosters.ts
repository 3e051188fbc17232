import { listWorkspaces, spreadRules } from '@muster/db';
import type { Duty, WorkerContext } from '../duty.ts';
import { repeat } from '../repeat.ts';
import { type Holders, retireGoneAgents } from './retire-agents.ts';

const TEND_MS = 20_000;

/** Retires agents, and finishes telling a team its rules where an API died in the middle of that. */
export function startTendingRosters({ db, log }: WorkerContext): Duty {
  const holders = new Map<number, Holders>();
  async function tend(workspaceId: number): Promise<void> {
    if (!holders.has(workspaceId)) holders.set(workspaceId, new Map());
    await spreadRules(db, workspaceId);
    await retireGoneAgents(db, workspaceId, holders.get(workspaceId));
  }

  return repeat('Tending the rosters', TEND_MS, log, async (stopping) => {
    // One workspace's failure must not hold up the others.
    const failures: unknown[] = [];
    for (const { id } of await listWorkspaces(db))
      if (!stopping.aborted) await tend(id).catch((error) => failures.push(error));
    if (failures.length > 0) throw failures[0];
  });
}
