import { type Database, inSnapshot, loadAgents, type Retiree, readFleet, readProgress, retireAgents } from '@muster/db';
import { FOLD_VERSION, isLongGone, leavesNothingBehind } from '@muster/domain';
import { type PackedPulse, unpackPulse } from '@muster/payload';

/** Reports wait for the log while so many are retired. */
const AGENTS_AT_ONCE = 200;

/** For each agent that was found to hold something, the position of its newest event then. It saves loading it again. */
export type Holders = Map<string, number>;

async function findRetirees(db: Database, workspaceId: number, holders: Holders): Promise<Retiree[]> {
  const progress = await readProgress(db, workspaceId);
  if (progress.foldVersion !== FOLD_VERSION) return [];
  const fleet = await readFleet<PackedPulse>(db, progress);
  const supervisors = new Set(fleet.map(({ supervisorId }) => supervisorId));
  const gone = fleet.flatMap(({ instanceId, supervisorId, pulse: packed, presence }) => {
    // An agent at the top is on nobody's roster, and new ones must be able to join it.
    if (!packed || supervisorId === null || supervisors.has(instanceId)) return [];
    const pulse = unpackPulse(packed);
    const isDue = holders.get(instanceId) !== pulse.changedAt && isLongGone(pulse, presence, progress.now);
    return isDue ? { instanceId, changedAt: pulse.changedAt, seenAt: presence.seenAt } : [];
  });
  const retirees: Retiree[] = [];
  for (let from = 0; from < gone.length; from += AGENTS_AT_ONCE) {
    const group = gone.slice(from, from + AGENTS_AT_ONCE);
    const stored = await loadAgents(
      db,
      progress,
      group.map(({ instanceId }) => instanceId),
    );
    for (const agent of group) {
      const state = stored.get(agent.instanceId)?.state;
      if (state && leavesNothingBehind(state)) retirees.push(agent);
      else holders.set(agent.instanceId, agent.changedAt);
    }
  }
  return retirees;
}

/** Closes the agents that are long gone and left nothing behind. */
export async function retireGoneAgents(db: Database, workspaceId: number, holders: Holders = new Map()): Promise<void> {
  const retirees = await inSnapshot(db, (snapshot) => findRetirees(snapshot, workspaceId, holders));
  for (let from = 0; from < retirees.length; from += AGENTS_AT_ONCE)
    await retireAgents(db, workspaceId, retirees.slice(from, from + AGENTS_AT_ONCE));
}
