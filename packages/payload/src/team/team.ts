import {
  ACTIVITIES,
  type Activity,
  type Holdings,
  judge,
  type Named,
  type Presence,
  qualifiedName,
  type Verdict,
  type Warning,
} from '@muster/domain';
import type { Pulse } from '../render/pulse.ts';
import type { TeamHead } from '../replies/common.ts';
import { wholeSeconds } from '../replies/values.ts';

/** An agent as the roster and the projection know it. */
export interface Member {
  instanceId: string;
  name: string;
  supervisorId: string | null;
  /** The position of its registration: a stable order for paging. */
  seq: number;
  presence: Presence;
  /** Absent until the worker has projected its registration. */
  pulse?: Pulse;
  /** Those of the pulse's digest, where they were read with it. */
  holdings?: Holdings | null;
}

export interface Judged extends Member {
  verdict: Verdict;
}

/** The moment that a reply speaks of. */
export interface Moment {
  asOf: number;
  position: number;
  stale?: { eventsBehind: number };
  warnings: Warning[];
}

const NOT_PROJECTED: Verdict = { activity: 'unknown', reason: 'not_projected', canWork: false, dueAt: Infinity };

export const verdictOf = ({ pulse, presence }: Member, now: number): Verdict =>
  pulse ? judge(pulse, presence, now) : NOT_PROJECTED;

const RANKS = Object.fromEntries(
  ACTIVITIES.map((activity, index) => [activity, index < 2 ? index : index + 2]),
) as Record<Activity, number>;

/** It needs input or has stalled, so nothing moves until someone acts. */
export const isStuck = ({ verdict }: Judged): boolean => RANKS[verdict.activity] < 2;

/** needs_input, stalled, violations, irreversible acts, then the other activities. */
function rankOf({ verdict, pulse }: Judged): number {
  const rank = RANKS[verdict.activity];
  if (rank < 2) return rank;
  if (pulse?.violations) return 2;
  return pulse?.irreversibleActs ? 3 : rank;
}

/** Judges each member once, and puts them in attention order. */
export function inAttentionOrder(members: Member[], now: number): Judged[] {
  const ranks: Judged[][] = Array.from({ length: ACTIVITIES.length + 2 }, () => []);
  for (const member of members) {
    const { instanceId, name, supervisorId, seq, presence, pulse } = member;
    const judged = { instanceId, name, supervisorId, seq, presence, pulse, verdict: verdictOf(member, now) };
    ranks[rankOf(judged)]?.push(judged);
  }
  return ([] as Judged[]).concat(...ranks.map((rank) => rank.sort((one, other) => one.seq - other.seq)));
}

export function byActivity<Value>(initial: () => Value): Record<Activity, Value> {
  return Object.fromEntries(ACTIVITIES.map((activity) => [activity, initial()])) as Record<Activity, Value>;
}

/** The first three keys of every reply about a team. They are exact whatever else is cut. */
export function headcount(team: Judged[], moment: Moment): Pick<TeamHead, 'asOf' | 'total' | 'counts'> {
  const counts = byActivity(() => 0);
  for (const { verdict } of team) counts[verdict.activity]++;
  return { asOf: wholeSeconds(moment.asOf), total: team.length, counts };
}

export function caveatsOf({ stale, warnings }: Moment): Pick<Partial<Moment>, 'stale' | 'warnings'> {
  return { stale, warnings: warnings.length > 0 ? warnings : undefined };
}

export type Labeller = (member: Named) => string;

/** A name that two share, or that is another's id, is shown with the id, in the form that `instanceId` takes back. */
export function labellerFor(everyone: Named[]): Labeller {
  const seen = new Set<string>();
  const shared = new Set<string>();
  const ids = new Set<string>();
  for (const { name, instanceId } of everyone) {
    const key = name.toLowerCase();
    if (seen.size === seen.add(key).size) shared.add(key);
    if (instanceId !== name) ids.add(instanceId);
  }
  const isAmbiguous = (name: string): boolean => ids.has(name) || (shared.size > 0 && shared.has(name.toLowerCase()));
  return (member) => (isAmbiguous(member.name) ? qualifiedName(member) : member.name);
}

/** A Lead's subordinates at one moment. */
export interface TeamView {
  leadId: string;
  moment: Moment;
  /** At any depth, as they were read. */
  members: Member[];
  /** The same, in attention order. */
  everyone: Judged[];
  /** Those in scope, in attention order. */
  team: Judged[];
  label: Labeller;
}

export function viewTeam(
  leadId: string,
  members: Member[],
  moment: Moment,
  scope: 'direct' | 'all' = 'direct',
  label = labellerFor(members),
): TeamView {
  const everyone = inAttentionOrder(members, moment.asOf);
  const team = scope === 'all' ? everyone : everyone.filter(({ supervisorId }) => supervisorId === leadId);
  return { leadId, moment, members, everyone, team, label };
}

export function beyondScopeNote({ everyone, team }: TeamView): string | undefined {
  const deeper = everyone.length - team.length;
  return deeper > 0 ? `Indirect reports are not counted: scope=all adds ${deeper}.` : undefined;
}
