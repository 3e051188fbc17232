import type { Collisions } from '@muster/domain';
import type { Flag } from '../replies/status.ts';
import { type Filter, packFilter } from '../team/filter.ts';
import { greatestSeq, Walk } from '../team/paging.ts';
import { Roster } from '../team/roster.ts';
import type { TeamView } from '../team/team.ts';
import { type Judged, verdictOf } from '../team/team.ts';
import type { Field } from './entry.ts';
import { hasWarnings } from './warnings.ts';

export interface StatusQuery extends Filter {
  /** The agent that `instanceId` resolved to. */
  target?: Judged;
  /** When the event at `changedSince` was recorded. */
  changedSinceTime?: number;
  /** Set where the view is of the past. */
  asOf?: string;
  fields?: Field[];
  limit?: number;
  budget: number;
}

/** Who a status call is about, before any thought of size. */
export interface Selection {
  view: TeamView;
  query: StatusQuery;
  collisions: Collisions;
  flagged: Record<Flag, number>;
  roster: Roster;
  /** Those that match, and of them, those that earlier pages did not show. */
  wanted: Judged[];
  remaining: Judged[];
  filtered: boolean;
  narrowed: boolean;
  cursorBytes(shown: number): number;
  nextCursor(shown: Judged[]): string;
}

function countFlags(team: Judged[], collisions: Collisions): Record<Flag, number> {
  const flagged = { irreversibleActs: 0, violations: 0, leftover: 0, warnings: 0 };
  for (const member of team) {
    if (member.pulse?.irreversibleActs) flagged.irreversibleActs++;
    if (member.pulse?.violations) flagged.violations++;
    if (member.pulse?.leftover) flagged.leftover++;
    if (hasWarnings(member, collisions)) flagged.warnings++;
  }
  return flagged;
}

/** A stall writes no event, so a verdict that the clock has changed counts as a change too. */
function hasChanged(member: Judged, { changedSince, changedSinceTime }: StatusQuery): boolean {
  if (changedSince === undefined || !member.pulse || member.pulse.changedAt > changedSince) return true;
  if (changedSinceTime === undefined) return false;
  const [then, now] = [verdictOf(member, changedSinceTime), member.verdict];
  return then.activity !== now.activity || then.canWork !== now.canWork;
}

export function select(view: TeamView, collisions: Collisions, query: StatusQuery): Selection {
  const { activity, has, target, changedSince, cursor } = query;
  const hasFlag = (member: Judged, flag: Flag): boolean =>
    flag === 'warnings' ? hasWarnings(member, collisions) : Boolean(member.pulse?.[flag]);
  const matches = (member: Judged): boolean =>
    (!activity || activity.includes(member.verdict.activity)) && (!has || hasFlag(member, has));
  const filtered = activity !== undefined || has !== undefined;
  const named = filtered ? view.team.filter(matches) : view.team;
  const matching = target ? [target].filter(matches) : named;
  const wanted = changedSince === undefined ? matching : matching.filter((member) => hasChanged(member, query));
  const walk = new Walk(cursor);
  const carried = packFilter(query);
  const lastSeq = greatestSeq(wanted);
  return {
    view,
    query,
    collisions,
    flagged: countFlags(view.team, collisions),
    roster: new Roster(named, view.label),
    wanted,
    remaining: walk.remaining(wanted),
    filtered,
    narrowed: filtered || target !== undefined || changedSince !== undefined || cursor !== undefined,
    cursorBytes: (shown) => walk.cursorBytes(shown, lastSeq, carried),
    nextCursor: (shown) => walk.next(wanted, shown, carried),
  };
}
