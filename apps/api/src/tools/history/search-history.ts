import { type Database, type Hit, recordedTimeOf, type Search, searchEvents, stepBack } from '@muster/db';

const SEARCH_MS = 3000;
/** How many events one statement may look at: fewer where it must read their text. */
const WINDOW = { listing: 20_000, searching: 2000 };

/** Walks back along the log's indexes in short statements, until it has enough, reaches the start, or runs out of time. */
export async function searchHistory(
  db: Database,
  workspaceId: number,
  search: Search,
): Promise<{ hits: Hit[]; unsearchedBefore?: number }> {
  const deadline = Date.now() + SEARCH_MS;
  const [only, another] = search.instanceIds;
  const window = search.query === undefined ? WINDOW.listing : WINDOW.searching;
  const hits: Hit[] = [];
  // Most calls want the newest few entries, so the first step is a short one.
  for (let before = search.before, step = search.limit * 4; only !== undefined; step = window) {
    const floor = another === undefined ? await stepBack(db, workspaceId, only, before, step) : before - 1 - step;
    const after = Math.max(search.after, floor);
    hits.push(
      ...(await searchEvents(db, workspaceId, { ...search, after, before, limit: search.limit - hits.length })),
    );
    if (hits.length >= search.limit || after <= search.after) break;
    if (search.since !== undefined && ((await recordedTimeOf(db, workspaceId, after)) ?? 0) < search.since) break;
    before = after + 1;
    if (Date.now() > deadline) return { hits, unsearchedBefore: before };
  }
  return { hits };
}
