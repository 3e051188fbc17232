import { countClosed, listClosed, type Progress, readClosedSince, readMembers, readSubtree } from '@muster/db';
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

/** What a status says of a Lead's closed subordinates, who are in no other count. */
interface ClosedNote {
  count: number;
  /** Keeps their unacknowledged acts in the Lead's sight. */
  warnings: Warning[];
}

interface Closed extends Pick<Progress, 'checkpoint' | 'head'> {
  count: number;
  withActs: Set<string>;
  /** By scope and Lead. */
  notes: Map<string, ClosedNote>;
}

/** Closed agents grow without bound and seldom change, so what is known of them is kept until the log shows that one did. */
const known = new LRUCache<string, Closed>({ max: 1000, ttl: 30_000, noUpdateTTL: true });

async function readWithActs({ db, scope }: Reading): Promise<Set<string>> {
  const members = (await readMembers<PackedPulse>(db, scope, await listClosed(db, scope.workspaceId))).map(toMember);
  return new Set(idsOf(members.filter(({ pulse }) => pulse?.irreversibleActs || pulse?.violations)));
}

async function readClosed(reading: Reading): Promise<Closed> {
  const { workspaceId, generation, epoch, checkpoint, head } = reading.scope;
  const key = `${workspaceId} ${generation} ${epoch}`;
  const last = known.get(key);
  const usable = last && last.checkpoint <= checkpoint && last.head <= head ? last : undefined;
  if (usable?.checkpoint === head) return usable;
  const { count, changed, regrouped } = await readClosedSince(reading.db, workspaceId, usable?.checkpoint ?? head);
  const same = usable?.count === count && !changed ? usable : undefined;
  const withActs = same?.withActs ?? (await readWithActs(reading));
  const closed = { checkpoint, head, count, withActs, notes: same && !regrouped ? same.notes : new Map() };
  known.set(key, closed);
  return closed;
}

async function warningsOfActs({ db, scope }: Reading, leadId: string, withActs: Set<string>): Promise<Warning[]> {
  if (withActs.size === 0) return [];
  const closed = await readSubtree(db, scope.workspaceId, leadId, 'closed');
  const names = closed.filter(({ instanceId }) => withActs.has(instanceId)).map(({ name }) => name);
  if (names.length === 0) return [];
  const message = `Closed, with irreversible acts or violations: ${listed(names)}. Read them with subordinate_history, tell the owner, then acknowledge_acts.`;
  return [{ code: 'closed_with_acts', message }];
}

export async function readClosedNote(reading: Reading, leadId: string, within?: 'direct' | 'all'): Promise<ClosedNote> {
  const { withActs, notes } = await readClosed(reading);
  const key = `${within} ${leadId}`;
  const note = notes.get(key) ?? {
    count: await countClosed(reading.db, reading.scope.workspaceId, leadId, within),
    warnings: await warningsOfActs(reading, leadId, withActs),
  };
  notes.set(key, note);
  return note;
}
