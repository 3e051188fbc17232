import { bytesOf } from '../budget/bytes.ts';
import { type JsonOf, toJson } from '../replies/json.ts';
import { listReply } from '../replies/status.ts';
import { type Filter, noneMatches, packFilter } from './filter.ts';
import { greatestSeq, Walk } from './paging.ts';
import { Roster } from './roster.ts';
import { beyondScopeNote, caveatsOf, headcount, type TeamView } from './team.ts';

const CLOSED_NOTE = 'These are closed, and take no orders.';
const PAGED_NOTE = 'The omitted names are on the other pages.';

/** The reply of `list_subordinates`: counts and names, and nothing else. */
export function writeList(view: TeamView, filter: Filter, budget: number): JsonOf<typeof listReply> {
  const { team, moment } = view;
  const { activity } = filter;
  const wanted = activity ? team.filter(({ verdict }) => activity.includes(verdict.activity)) : team;
  const walk = new Walk(filter.cursor);
  const roster = new Roster(walk.remaining(wanted), view.label);
  const notes = [
    filter.closed && CLOSED_NOTE,
    activity && wanted.length === 0 && noneMatches(team.length, { activity }),
    beyondScopeNote(view),
  ];
  const query = packFilter(filter);
  const head = headcount(team, moment);
  const reply = (count: number, nextCursor?: string): JsonOf<typeof listReply> =>
    toJson(listReply, {
      ...head,
      roster: roster.names(count),
      rosterOmitted: wanted.length - count || undefined,
      nextCursor,
      note: [...notes, count < wanted.length && PAGED_NOTE].filter(Boolean).join(' ') || undefined,
      ...caveatsOf(moment),
    });

  const room = budget - bytesOf(reply(0));
  if (roster.bytes <= room) return reply(roster.members.length);
  const { count } = roster.fit(room - walk.cursorBytes(wanted.length, greatestSeq(wanted), query));
  return reply(count, walk.next(wanted, roster.members.slice(0, count), query));
}
