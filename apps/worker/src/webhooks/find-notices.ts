import {
  type Database,
  inSnapshot,
  type News,
  type Notified,
  type Progress,
  readFlaggedActs,
  readNotified,
  readProgress,
  recordNews,
} from '@muster/db';
import { FOLD_VERSION } from '@muster/domain';
import { changedNeeds } from './needy-agents.ts';
import { actNotice } from './notices.ts';

/** A long stretch of the log takes several scans, each with a short snapshot. */
const MOST_EVENTS = 100_000;
const MOST_ACTS = 500;

async function gatherNews(db: Database, progress: Progress, notified: Notified, watchedMs: number): Promise<News> {
  // As in a status reply, verdicts go by the first event not yet projected. They never go back in time.
  const judgedAt = Math.max(notified.judgedAt, progress.behindSince ?? progress.now);
  const needs = await changedNeeds(db, progress, notified, { judgedAt, watchedMs });
  const upTo = Math.min(progress.checkpoint, notified.position + MOST_EVENTS);
  const acts = await readFlaggedActs(db, progress, { after: notified.position, upTo, limit: MOST_ACTS });
  const notices = [...acts.map((act) => actNotice(act, notified.types)), ...needs.notices];
  return {
    position: acts[MOST_ACTS - 1]?.position ?? upTo,
    judgedAt,
    marks: needs.marks,
    notices: notices.filter(({ type }) => notified.types.includes(type)),
  };
}

/**
 * Compares the live rows with what the owner has been notified of, and records a delivery for each difference. That
 * is kept by position and time, outside any generation, so a rebuild makes no difference.
 */
export async function findNotices(db: Database, workspaceId: number, watchedMs: number): Promise<void> {
  const seen = await inSnapshot(db, async (snapshot) => {
    const notified = await readNotified(snapshot, workspaceId);
    const progress = await readProgress(snapshot, workspaceId);
    if (!notified || progress.foldVersion !== FOLD_VERSION || progress.checkpoint < notified.position) return undefined;
    return { notified, news: await gatherNews(snapshot, progress, notified, watchedMs) };
  });
  if (!seen) return;
  const { notified, news } = seen;
  if (!notified.looked || news.position > notified.position || news.marks.size > 0)
    await recordNews(db, workspaceId, notified, news);
}
