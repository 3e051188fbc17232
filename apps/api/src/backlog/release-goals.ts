import { type BacklogGoal, type Changes, readEvents, readGoals, readHeldGoals } from '@muster/db';
import { type EventType, itemOf, needsOf, OWNER, type ServerData, tryDecode } from '@muster/domain';
import { type Reading, readCurrent } from '../reading/read-current.ts';
import { isMet, readStandings } from '../reading/standings.ts';
import type { Workspace } from '../workspace/workspaces.ts';

const MAY_END_A_WAIT: EventType[] = ['goal.queued', 'work.finished', 'delivery.observed', 'act.recorded'];
/** Past so many events, looking at every held goal costs less. */
const MOST_EVENTS = 2000;
/** Reports wait for the log while so many goals are released. */
const GOALS_AT_ONCE = 200;

type Release = { leadId: string; data: ServerData<'goal.released'> };

async function changesBetween({ db, id }: Workspace, after: number, upTo: number): Promise<Changes | undefined> {
  const events = await readEvents(db, id, { after, upTo, types: MAY_END_A_WAIT, limit: MOST_EVENTS });
  if (events.length === MOST_EVENTS) return undefined;
  const changes: Changes = { keys: [], runIds: [], landing: false };
  for (const event of events.map(tryDecode)) {
    if ('error' in event) continue;
    if (event.type === 'goal.queued' && event.data.needs) changes.runIds.push(event.data.runId);
    if (event.type === 'work.finished') changes.keys.push(itemOf(event.data.key).key);
    if (event.type === 'delivery.observed') changes.landing = true;
    if (event.type === 'act.recorded') changes.landing ||= ['pr.merge', 'push.trunk'].includes(event.data.kind);
  }
  return changes;
}

async function dueAmong(reading: Reading, held: BacklogGoal[]): Promise<Release[]> {
  const due: Release[] = [];
  for (const leadId of new Set(held.map((goal) => goal.leadId))) {
    const goals = held.filter((goal) => goal.leadId === leadId);
    const standingOf = await readStandings(reading, leadId, goals.flatMap(needsOf));
    for (const goal of goals) {
      const standings = needsOf(goal).map(standingOf);
      if (!standings.every((standing) => isMet(standing, goal))) continue;
      const after = standings.map(({ branch, delivery }, index) => ({
        key: goal.needs?.[index] ?? '',
        branch,
        landed: delivery === 'landed' || undefined,
        uncommitted: delivery === 'uncommitted' || undefined,
      }));
      due.push({ leadId, data: { runId: goal.runId, after } });
    }
  }
  return due;
}

function recordReleases(workspace: Workspace, releases: Release[]): Promise<void> {
  return workspace.appender.command(async (locked, record) => {
    const goals = await readGoals(locked, workspace.id, OWNER, { runIds: releases.map(({ data }) => data.runId) });
    const stillHeld = new Set(goals.flatMap(({ runId, state }) => (state === 'held' ? runId : [])));
    for (const leadId of new Set(releases.map((release) => release.leadId))) {
      const own = releases.filter((release) => release.leadId === leadId && stillHeld.has(release.data.runId));
      if (own.length > 0) await record(leadId, ...own.map(({ data }) => ({ type: 'goal.released' as const, data })));
    }
  });
}

/**
 * Releases the held goals whose wait is over by the position `upTo`. With `after`, it looks only at those that the
 * events since then bear on. It gives false where the views were too far behind to tell.
 */
export async function releaseGoals(workspace: Workspace, after: number | undefined, upTo: number): Promise<boolean> {
  const changes = after === undefined ? undefined : await changesBetween(workspace, after, upTo);
  const held = await readHeldGoals(workspace.db, workspace.id, changes);
  if (held.length === 0) return true;
  const due = await readCurrent(workspace, [], async (reading) =>
    reading.moment.stale ? undefined : dueAmong(reading, held),
  );
  if (!due) return false;
  for (let from = 0; from < due.length; from += GOALS_AT_ONCE)
    await recordReleases(workspace, due.slice(from, from + GOALS_AT_ONCE));
  return true;
}
