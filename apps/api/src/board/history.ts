import { type Database, type Hit, readProgress } from '@muster/db';
import { countChars, EVENT_TYPES } from '@muster/domain';
import { searchHistory } from '../tools/history/search-history.ts';
import type { HistoryReply } from './replies.ts';

const PAGE = 20;
const EXCERPT_CHARS = 2000;
/** Running totals would crowd out what happened; the page shows the latest. */
const TYPES = EVENT_TYPES.filter((type) => type !== 'usage.reported');

function textOf({ excerpt, offset, chars }: Hit): string {
  if (excerpt === null) return '(pruned)';
  return `${offset > 0 ? '…' : ''}${excerpt}${offset + countChars(excerpt) < (chars ?? 0) ? '…' : ''}`;
}

/** The search behind `subordinate_history`, for any agent: one at the top has no Lead to ask as. */
export async function readHistory(
  db: Database,
  workspaceId: number,
  { instanceId, query, before }: { instanceId: string; query?: string; before?: number },
): Promise<HistoryReply> {
  const { hits, unsearchedBefore } = await searchHistory(db, workspaceId, {
    instanceIds: [instanceId],
    after: 0,
    before: before ?? (await readProgress(db, workspaceId)).head + 1,
    query,
    types: TYPES,
    limit: PAGE + 1,
    excerptChars: EXCERPT_CHARS,
  });
  const entries = hits.slice(0, PAGE).map((hit) => ({
    position: hit.position,
    at: new Date(hit.at).toISOString(),
    type: hit.role ?? hit.type,
    text: textOf(hit),
  }));
  return { entries, nextBefore: hits.length > PAGE ? entries.at(-1)?.position : unsearchedBefore };
}
