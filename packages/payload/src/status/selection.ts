import type { Collisions } from '@muster/domain';
import { type Card, itemKeyOf } from '../render/card.ts';
import type { Flag, FlaggedAgents } from '../replies/status.ts';
import { digestOfKey, type Filter, packFilter } from '../team/filter.ts';
import { greatestSeq, Walk } from '../team/paging.ts';
import { Roster } from '../team/roster.ts';
import type { TeamView } from '../team/team.ts';
import { type Judged, verdictOf } from '../team/team.ts';
import type { Field } from './entry.ts';
import { countFlags, hasFlag, nameFlagged } from './flagged.ts';

export interface StatusQuery extends Filter {
  /** The agent that `instanceId` resolved to. */
  target?: Judged;
  /** When the event at `changedSince` was recorded. */
  changedSinceTime?: number;
  /** With `itemDigest`, everyone's card: only the cards say who is on which item. */
  allCards?: Map<string, Card>;
  /** Set where the view is of the past. */
  asOf?: string;
  /** How many subordinates are closed, and so in no other count. */
  closedCount?: number;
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
  /** Only on a first page that is not about one agent. */
  flaggedAgents?: FlaggedAgents;
  /** Whether those that get no entry get a line. */
  offersLines: boolean;
  roster: Roster;
  /** Those that match, and of them, those that earlier pages did not show. */
  wanted: Judged[];
  remaining: Judged[];
  filtered: boolean;
  narrowed: boolean;
  cursorBytes(shown: number): number;
  nextCursor(shown: Judged[]): string;
}

/** A stall writes no event, so a verdict that the clock has changed counts as a change too. */
function hasChanged(member: Judged, { changedSince, changedSinceTime }: StatusQuery): boolean {
  if (changedSince === undefined || !member.pulse || member.pulse.changedAt > changedSince) return true;
  if (changedSinceTime === undefined) return false;
  const [then, now] = [verdictOf(member, changedSinceTime), member.verdict];
  return then.activity !== now.activity || then.canWork !== now.canWork;
}

/** `#12` of acme/shop is also `shop#12` and `acme/shop#12`. */
function isOnItem(card: Card | undefined, itemDigest: number): boolean {
  const key = itemKeyOf(card);
  if (key === undefined) return false;
  const repo = card?.notes.itemRepo;
  const repos = repo === undefined ? [] : [repo, repo.slice(repo.lastIndexOf('/') + 1)];
  return [key, ...repos.map((name) => `${name}#${key.replace(/^#/, '')}`)].some(
    (name) => digestOfKey(name) === itemDigest,
  );
}

export function select(view: TeamView, collisions: Collisions, query: StatusQuery): Selection {
  const { activity, has, itemDigest, target, changedSince, cursor } = query;
  const matches = (member: Judged): boolean =>
    (!activity || activity.includes(member.verdict.activity)) &&
    (!has || hasFlag(member, has, collisions)) &&
    (itemDigest === undefined || isOnItem(query.allCards?.get(member.instanceId), itemDigest));
  const filtered = activity !== undefined || has !== undefined || itemDigest !== undefined;
  const isOverview = target === undefined && cursor === undefined;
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
    flaggedAgents: isOverview ? nameFlagged(named, view.label) : undefined,
    offersLines: isOverview && query.detail !== 'line',
    roster: new Roster(named, view.label),
    wanted,
    remaining: walk.remaining(wanted),
    filtered,
    narrowed: filtered || target !== undefined || changedSince !== undefined || cursor !== undefined,
    cursorBytes: (shown) => walk.cursorBytes(shown, lastSeq, carried),
    nextCursor: (shown) => walk.next(wanted, shown, carried),
  };
}
