import { jsonBytes } from '../budget/bytes.ts';
import { type Filter, noneMatches, packFilter } from './filter.ts';
import { greatestSeq, Walk } from './paging.ts';
import { Roster } from './roster.ts';
import { headcount, momentFields } from './survey.ts';
import { beyondScopeNote, type TeamView } from './team-view.ts';

const PAGED_NOTE = 'The omitted names are on the other pages.';

/** The reply of `list_subordinates`: counts and names, and nothing else. */
export function writeList(view: TeamView, filter: Filter, budget: number): string {
  const { team, moment } = view;
  const { activity } = filter;
  const wanted = activity ? team.filter(({ verdict }) => activity.includes(verdict.activity)) : team;
  const walk = new Walk(filter.cursor);
  const roster = new Roster(walk.remaining(wanted), view.label);
  const notes = [activity && wanted.length === 0 && noneMatches(team.length, { activity }), beyondScopeNote(view)];
  const query = packFilter(filter);
  const head = headcount(team, moment);
  const reply = (count: number, nextCursor?: string): object => ({
    ...head,
    roster: roster.names(count),
    rosterOmitted: wanted.length - count || undefined,
    nextCursor,
    note: [...notes, count < wanted.length && PAGED_NOTE].filter(Boolean).join(' ') || undefined,
    ...momentFields(moment),
  });

  const room = budget - jsonBytes(reply(0));
  if (roster.bytes <= room) return JSON.stringify(reply(roster.members.length));
  const { count } = roster.fit(room - walk.cursorBytes(wanted.length, greatestSeq(wanted), query));
  return JSON.stringify(reply(count, walk.next(wanted, roster.members.slice(0, count), query)));
}
