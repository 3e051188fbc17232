import type { Activity } from '@muster/domain';
import { labellerFor, type StatusReply } from '@muster/payload';
import type { Server } from '@muster/pilot';
import { callTool, contentOf } from '../api-client/call-tool.ts';

export interface StatusQuery {
  instanceId?: string;
  scope?: 'all';
  asOf?: string | number;
}

/** The sentence of a reply's note that counts the agents below other Leads. */
export const BEYOND_SCOPE = /Indirect reports .*? adds (\d+)\./;

/** A person has no byte budget, so every page is read and joined into one reply. */
export async function readStatus(server: Server, query: StatusQuery): Promise<StatusReply> {
  // A replay can take minutes; a live read that is slow is a server in trouble.
  const timeoutMs = query.asOf === undefined ? 15_000 : undefined;
  const readPage = async (cursor?: string): Promise<StatusReply> =>
    contentOf(await callTool(server, 'subordinate_status', { ...query, cursor }, timeoutMs));

  const first = await readPage();
  if (!first.nextCursor) return first;
  const pages = [first];
  for (let cursor: string | undefined = first.nextCursor; cursor; cursor = pages.at(-1)?.nextCursor) {
    pages.push(await readPage(cursor));
  }
  return joinPages(first, pages);
}

function joinPages(
  { nextCursor, rosterOmitted, lines, linesOmitted, ...first }: StatusReply,
  pages: StatusReply[],
): StatusReply {
  // An agent whose activity changes between pages may come twice.
  const byId = new Map(pages.flatMap((page) => page.subordinates).map((entry) => [entry.instanceId, entry]));
  const subordinates = [...byId.values()];
  const note = [`Joined from ${pages.length} pages.`, BEYOND_SCOPE.exec(first.coverage.note)?.[0]].join(' ').trim();
  const label = labellerFor(subordinates);
  const namesOf = (activity: string): string[] =>
    subordinates.filter((entry) => entry.activity === activity).map(label);
  const roster = Object.fromEntries(Object.keys(first.roster).map((activity) => [activity, namesOf(activity)]));
  return {
    ...first,
    roster: roster as Record<Activity, string[]>,
    coverage: { ...first.coverage, detailFor: subordinates.length, note },
    stale: pages.findLast((page) => page.stale)?.stale,
    // A first page of names alone has none of the entries' rules.
    legend: pages.at(-1)?.legend ?? first.legend,
    subordinates,
  };
}
