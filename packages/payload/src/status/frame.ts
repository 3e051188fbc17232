import { bytesOf } from '../budget/bytes.ts';
import { toJsonWithList } from '../replies/json.ts';
import type { Detail } from '../replies/rungs.ts';
import { type FlaggedAgents, type StatusJson, type StatusReply, statusReply } from '../replies/status.ts';
import { noneMatches } from '../team/filter.ts';
import { beyondScopeNote, caveatsOf, headcount } from '../team/team.ts';
import { type Contents, legendFor } from './legend.ts';
import type { Selection } from './selection.ts';

/** What was fitted into a reply. */
export interface Fitted {
  contents: Contents;
  detailLevel: Detail;
  entries: number;
  names: number;
  flaggedAgents?: FlaggedAgents;
  lines?: string[];
  nextCursor?: string;
}

const BARE_NOTE = 'Only its name and activity fit: raise maxBytes for the rest.';

function entriesNote({ view, query, wanted, remaining, offersLines }: Selection, { entries }: Fitted): string {
  const { target } = query;
  if (view.everyone.length === 0) return 'You have no subordinates.';
  if (view.team.length === 0 && !target) return 'You have no direct reports.';
  if (wanted.length === 0)
    return target ? 'That agent does not match the other arguments.' : noneMatches(view.team.length, query);
  if (entries < remaining.length) {
    const others = offersLines ? ' the others are in lines or linesOmitted;' : '';
    return `Entries for ${entries} of ${wanted.length};${others} nextCursor leads on, or narrow by instanceId, workItem, activity or has.`;
  }
  if (entries < wanted.length) return `The last ${entries} of ${wanted.length}; earlier pages showed the rest.`;
  if (target) return 'One agent; total and counts cover the team.';
  return `An entry for each of the ${entries}${entries < view.team.length ? ' that match' : ''}.`;
}

/** `list_subordinates` knows neither flags, items nor the past. */
function rosterNote({ roster, query }: Selection, names: number): string {
  const isListed = query.has === undefined && query.itemDigest === undefined && query.asOf === undefined;
  const rest = isListed ? 'list_subordinates gives the rest' : 'detail=line pages through the rest';
  return `roster names ${names} of ${roster.members.length}; ${rest}.`;
}

/** A status reply around its names and entries. */
export class Frame {
  private readonly head: Pick<StatusReply, 'asOf' | 'total' | 'counts'>;

  constructor(private readonly selection: Selection) {
    this.head = headcount(selection.view.team, selection.view.moment);
  }

  /** The most that it takes with these contents, names, lines and cursor aside. `complete` means that no entry is left over. */
  bytes(contents: Contents, complete: boolean): number {
    const { remaining, roster, query, flaggedAgents } = this.selection;
    const entries = complete ? remaining.length : Math.max(0, remaining.length - 1);
    const widest = this.write(
      {
        contents,
        detailLevel: query.detail === 'line' ? 'line' : 'summary',
        entries,
        names: 0,
        flaggedAgents: flaggedAgents && { irreversibleActs: [], violations: [] },
      },
      [],
    );
    // The count of names shown, and that of lines omitted, may have more digits than here.
    return bytesOf(widest) + 2 * String(roster.members.length).length;
  }

  write(fitted: Fitted, entries: string[]): StatusJson {
    const { view, query, roster, wanted, flagged, filtered, offersLines } = this.selection;
    const { lines = [] } = fitted;
    const withoutEntry = offersLines ? wanted.length - fitted.entries : 0;
    const rosterOmitted = roster.members.length - fitted.names || undefined;
    const notes = [
      entriesNote(this.selection, fitted),
      fitted.contents === 'names' && fitted.entries > 0 && BARE_NOTE,
      rosterOmitted && rosterNote(this.selection, fitted.names),
      beyondScopeNote(view),
    ];
    const { asOf, total, counts } = this.head;
    const head = {
      asOf,
      total,
      counts,
      closed: query.closedCount || undefined,
      roster: roster.names(fitted.names),
      coverage: {
        detailLevel: fitted.detailLevel,
        detailFor: fitted.entries,
        of: query.target ? 1 : wanted.length,
        matched: filtered || query.changedSince !== undefined ? wanted.length : undefined,
        note: notes.filter(Boolean).join(' '),
      },
      rosterOmitted,
      flagged,
      flaggedAgents: fitted.flaggedAgents,
      position: view.moment.position,
      ...caveatsOf(view.moment),
      nextCursor: fitted.nextCursor,
      legend: legendFor(fitted.contents, lines.length > 0, view.moment.stale !== undefined),
      lines: withoutEntry > 0 ? lines : undefined,
      linesOmitted: withoutEntry - lines.length || undefined,
    };
    return toJsonWithList(statusReply, head, 'subordinates', entries);
  }
}
