import { type BacklogGoal, readFleet, readGoals } from '@muster/db';
import { namesOfRepo, needsOf, OWNER, withDependents } from '@muster/domain';
import { type Member, type PackedPulse, verdictOf, type Wait } from '@muster/payload';
import { LISTENING_MS } from './members.ts';
import type { Reading } from './read-current.ts';
import { isMet, readStandings } from './standings.ts';
import { readMembersUnder, toMember } from './team-cache.ts';

/** A goal of a backlog, and why it has not begun. */
export interface WaitingGoal extends Wait {
  goal: BacklogGoal;
}

/** A goal that was given so lately that the views lack its run is shown as it was just before. */
export const stillWaits = ({ state, changedAt }: BacklogGoal, { scope }: Reading): boolean =>
  state === 'held' || state === 'ready' || (state === 'given' && changedAt > scope.checkpoint);

export async function readPilots({ db, scope }: Reading, leadId: string): Promise<Member[]> {
  return leadId === OWNER
    ? (await readFleet<PackedPulse>(db, scope)).map(toMember)
    : (await readMembersUnder(db, scope, leadId)).members;
}

/** Gives whether some Pilot would take a goal once it is free. One that is at rest must be listening for orders. */
export function pilotFinder(
  pilots: Member[],
  now: number,
): (goal: Pick<BacklogGoal, 'for' | 'repo' | 'notFor'>) => boolean {
  const reachable = pilots.filter((pilot) => verdictOf(pilot, now).canWork);
  const ids = new Set(reachable.map(({ instanceId }) => instanceId));
  const byRepo = new Map<string, string[]>();
  for (const { instanceId, pulse, presence } of reachable) {
    if (!pulse?.takesGoalsOf || (!pulse.progressAt && now - presence.seenAt > LISTENING_MS)) continue;
    for (const name of namesOfRepo(pulse.takesGoalsOf)) {
      if (!byRepo.has(name)) byRepo.set(name, []);
      byRepo.get(name)?.push(instanceId);
    }
  }
  return (goal) =>
    goal.for === undefined
      ? (byRepo.get(goal.repo?.toLowerCase() ?? '') ?? []).some((id) => id !== goal.notFor)
      : ids.has(goal.for);
}

async function explainOwn(reading: Reading, leadId: string, goals: BacklogGoal[]): Promise<WaitingGoal[]> {
  const held = goals.filter(({ state }) => state === 'held');
  const standingOf = await readStandings(reading, leadId, held.flatMap(needsOf));
  const hasPilot = pilotFinder(await readPilots(reading, leadId), reading.moment.asOf);
  return goals.map((goal) => {
    const waitingFor = (goal.state === 'held' ? needsOf(goal) : []).flatMap((need, index) => {
      const standing = standingOf(need);
      const { state, failed } = standing;
      const delivery = goal.afterLanded ? standing.delivery : undefined;
      return isMet(standing, goal) ? [] : { key: goal.needs?.[index] ?? need.key, state, failed, delivery };
    });
    const noPilot = hasPilot(goal) ? undefined : true;
    if (waitingFor.length === 0) return { goal, reason: noPilot ? 'no_pilot' : 'pilots_busy', noPilot };
    const reason = waitingFor.some(({ failed }) => failed)
      ? 'item_failed'
      : goal.afterLanded
        ? 'not_landed'
        : 'not_done';
    return { goal, reason, waitingFor, noPilot };
  });
}

/** Says why each of these goals waits, in their order. One that waits for a goal which cannot begin cannot either. */
export async function explainWaits(reading: Reading, goals: BacklogGoal[]): Promise<WaitingGoal[]> {
  const waits = new Map<BacklogGoal, WaitingGoal>();
  for (const leadId of new Set(goals.map((goal) => goal.leadId))) {
    const own = goals.filter((goal) => goal.leadId === leadId);
    for (const wait of await explainOwn(reading, leadId, own)) waits.set(wait.goal, wait);
  }
  const held = goals.filter(({ state }) => state === 'held');
  const blocked = withDependents(
    held.filter((goal) => waits.get(goal)?.reason === 'item_failed'),
    held,
  );
  return goals.map((goal) => ({
    ...(waits.get(goal) as WaitingGoal),
    ...(blocked.has(goal) && { reason: 'item_failed' }),
  }));
}

/** Every goal that waits in the backlog of a Lead or of one below it, oldest first. `OWNER` gives all. */
export async function readBacklog(reading: Reading, leadId: string): Promise<WaitingGoal[]> {
  return explainWaits(reading, await readGoals(reading.db, reading.scope.workspaceId, leadId, 'all'));
}
