import type { Flag } from '@muster/payload';
import type { FleetAgent, FoundReply } from '#replies';
import type { Place } from '../place/place.ts';
import { ACTIVITIES } from '../show/activity.tsx';

/** The filter for closed agents, which have no activity. */
export const CLOSED = 'closed';

export const FLAGS: Record<Flag, (agent: FleetAgent) => boolean> = {
  violations: (agent) => Boolean(agent.violations),
  irreversibleActs: (agent) => Boolean(agent.irreversibleActs),
  warnings: (agent) => Boolean(agent.warnings?.length),
  leftover: (agent) => Boolean(agent.repo?.leftover),
};

const IN_ORDER = Object.keys(ACTIVITIES);
const URGENT_RANKS = 4;

/** The Lead's attention order: input, stalls, violations, irreversible acts, the other activities. Then the closed. */
function rankOf(agent: FleetAgent): number {
  const rank = agent.closed ? IN_ORDER.length : IN_ORDER.indexOf(agent.activity);
  if (rank < 2) return rank;
  if (FLAGS.violations(agent)) return 2;
  return FLAGS.irreversibleActs(agent) ? 3 : rank + 2;
}

export const needsPerson = (agent: FleetAgent): boolean => rankOf(agent) < URGENT_RANKS;

/** A Lead at the top that only reads has no activity to count. */
export const isReporter = ({ supervisorId, reason, closed }: FleetAgent): boolean =>
  Boolean(supervisorId || closed) || reason !== 'never_reported';

/** Those that the search found and the filters let through, in attention order. */
export function matching(agents: FleetAgent[], found: FoundReply | undefined, { activity, has }: Place): FleetAgent[] {
  const open = new Set(found?.open);
  const candidates = found ? [...agents.filter(({ seq }) => open.has(seq)), ...Object.values(found.closed)] : agents;
  const flagged = Object.entries(FLAGS).find(([flag]) => flag === has)?.[1] ?? (() => true);
  return candidates
    .filter((agent) => (!activity || activity === (agent.closed ? CLOSED : agent.activity)) && flagged(agent))
    .sort((one, other) => rankOf(one) - rankOf(other) || one.seq - other.seq);
}

export interface Row {
  agent: FleetAgent;
  depth: number;
  /** The title of the group that this row begins. */
  heading?: string;
  /** In the tree: how many of the matches are below it. */
  below?: number;
  folded?: boolean;
}

export function asList(matches: FleetAgent[]): Row[] {
  const urgent = matches.filter(needsPerson).length;
  const headings: Record<number, string> = urgent > 0 ? { 0: 'Needs you', [urgent]: 'Everyone else' } : {};
  return matches.map((agent, index) => ({ agent, depth: 0, heading: headings[index] }));
}

/** The matches under their supervisors. A branch ranks as its most urgent member does. */
export function asTree(agents: FleetAgent[], matches: FleetAgent[], folded: ReadonlySet<number>): Row[] {
  const byId = new Map([...agents, ...matches].map((agent) => [agent.instanceId, agent]));
  const reports = new Map<FleetAgent | undefined, Set<FleetAgent>>();
  const below = new Map<FleetAgent | undefined, number>();
  for (const match of matches) {
    for (let agent: FleetAgent | undefined = match; agent; ) {
      const supervisor = byId.get(agent.supervisorId ?? '');
      reports.set(supervisor, (reports.get(supervisor) ?? new Set<FleetAgent>()).add(agent));
      below.set(supervisor, (below.get(supervisor) ?? 0) + 1);
      agent = supervisor;
    }
  }
  const branch = (supervisor: FleetAgent | undefined, depth: number): Row[] =>
    [...(reports.get(supervisor) ?? [])].flatMap((agent) => [
      { agent, depth, below: below.get(agent) ?? 0, folded: folded.has(agent.seq) },
      ...(folded.has(agent.seq) ? [] : branch(agent, depth + 1)),
    ]);
  return branch(undefined, 0);
}
