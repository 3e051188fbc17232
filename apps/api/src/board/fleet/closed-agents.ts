import { listClosed, type Progress, readClosedSince } from '@muster/db';
import { labellerFor } from '@muster/payload';
import { LRUCache } from 'lru-cache';
import type { FleetReading } from '../fleet-reading.ts';
import type { FleetAgent } from '../replies.ts';
import { rowsOf } from './rows.ts';

/** Closed agents grow without bound and seldom change, so their rows are kept until the log shows that one did. */
const kept = new LRUCache<string, { scope: Progress; agents: FleetAgent[] }>({
  maxSize: 100_000,
  sizeCalculation: ({ agents }) => agents.length + 1,
  ttl: 60_000,
  noUpdateTTL: true,
});

/** The last to report come first. The past has none, since its roster holds only those open then. */
export async function closedAgents(fleet: FleetReading): Promise<FleetAgent[] | undefined> {
  if (fleet.past) return undefined;
  const { db, scope } = fleet;
  const key = `${scope.workspaceId} ${scope.generation} ${scope.epoch}`;
  const known = kept.get(key);
  if (known && known.scope.checkpoint <= scope.checkpoint) {
    const { count, changed } = await readClosedSince(db, scope.workspaceId, known.scope.checkpoint);
    if (!changed && count === known.agents.length) {
      kept.set(key, { scope, agents: known.agents });
      return known.agents;
    }
  }
  const members = await fleet.membersOf(await listClosed(db, scope.workspaceId));
  members.sort((one, other) => (other.pulse?.contactAt ?? 0) - (one.pulse?.contactAt ?? 0));
  const rows = await rowsOf(fleet, members, { label: labellerFor([...fleet.view.members, ...members]) });
  const agents = rows.map((row): FleetAgent => ({ ...row, closed: true, question: undefined }));
  kept.delete(key);
  kept.set(key, { scope, agents });
  return agents;
}
