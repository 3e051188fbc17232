import { listClosed, type Progress, readClosedSince, readMembers, readSubtree } from '@muster/db';
import { listed, type Warning } from '@muster/domain';
import { type PackedPulse, type TeamView, viewTeam } from '@muster/payload';
import { LRUCache } from 'lru-cache';
import { idsOf } from './members.ts';
import type { Reading } from './read-current.ts';
import { toMember } from './team-cache.ts';

/** A Lead's closed subordinates, as a team. */
export async function readClosedView(
  { db, scope, moment }: Reading,
  leadId: string,
  within?: 'direct' | 'all',
): Promise<TeamView> {
  const closed = await readSubtree(db, scope.workspaceId, leadId, 'closed');
  const rows = await readMembers<PackedPulse>(db, scope, idsOf(closed));
  return viewTeam(leadId, rows.map(toMember), moment, within);
}

/** Closed agents grow without bound and seldom change, so which have acts is kept until the log shows that one did. */
const known = new LRUCache<string, { scope: Progress; count: number; withActs: Set<string> }>({ max: 1000 });

async function closedWithActs({ db, scope }: Reading): Promise<Set<string>> {
  const key = `${scope.workspaceId} ${scope.generation} ${scope.epoch}`;
  const last = known.get(key);
  const usable = last && last.scope.checkpoint <= scope.checkpoint ? last : undefined;
  const { count, changed } = await readClosedSince(db, scope.workspaceId, usable?.scope.checkpoint ?? scope.head);
  if (count === 0) return new Set();
  let withActs = usable && !changed && count === usable.count ? usable.withActs : undefined;
  if (!withActs) {
    const members = (await readMembers<PackedPulse>(db, scope, await listClosed(db, scope.workspaceId))).map(toMember);
    withActs = new Set(idsOf(members.filter(({ pulse }) => pulse?.irreversibleActs || pulse?.violations)));
  }
  known.set(key, { scope, count, withActs });
  return withActs;
}

/** A closed agent is in no count, so this keeps its unacknowledged acts in the Lead's sight. */
export async function warningsOfClosedActs(reading: Reading, leadId: string): Promise<Warning[]> {
  const withActs = await closedWithActs(reading);
  if (withActs.size === 0) return [];
  const closed = await readSubtree(reading.db, reading.scope.workspaceId, leadId, 'closed');
  const names = closed.filter(({ instanceId }) => withActs.has(instanceId)).map(({ name }) => name);
  if (names.length === 0) return [];
  const message = `Closed, with irreversible acts or violations: ${listed(names)}. Read them with subordinate_history, tell the owner, then acknowledge_acts.`;
  return [{ code: 'closed_with_acts', message }];
}
