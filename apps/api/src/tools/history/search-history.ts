import { type Database, type Hit, recordedTimeOf, type Search, searchEvents, startWithin, stepBack } from '@muster/db';

export const SEARCH_MS = 3000;
/** How many events one statement may look at: fewer where it must read their text. */
const WINDOW = { listing: 20_000, searching: 2000 };
const WINDOW_BYTES = 1024 * 1024;

/** Walks back along the log's indexes in short statements, until it has enough, reaches the start, or runs out of time. */
export async function searchHistory(
  db: Database,
  workspaceId: number,
  search: Search,
  deadline: number,
): Promise<{ hits: Hit[]; unsearchedBefore?: number }> {
  const [only, another] = search.instanceIds;
  const window = search.query === undefined ? WINDOW.listing : WINDOW.searching;
  const hits: Hit[] = [];
  // Most calls want the newest few entries, so the first step is a short one.
  for (let before = search.before, step = search.limit * 4; only !== undefined; step = window) {
    const floor = another === undefined ? await stepBack(db, workspaceId, only, before, step) : before - 1 - step;
    const range = { ...search, after: Math.max(search.after, floor), before };
    const after = search.query === undefined ? range.after : await startWithin(db, workspaceId, range, WINDOW_BYTES);
    hits.push(...(await searchEvents(db, workspaceId, { ...range, after, limit: search.limit - hits.length })));
    if (hits.length >= search.limit || after <= search.after) break;
    if (search.since !== undefined && ((await recordedTimeOf(db, workspaceId, after)) ?? 0) < search.since) break;
    before = after + 1;
    if (Date.now() > deadline) return { hits, unsearchedBefore: before };
  }
  return { hits };
}
