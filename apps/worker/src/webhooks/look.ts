import {
  type Database,
  inSnapshot,
  type News,
  type Progress,
  readFlaggedActs,
  readProgress,
  readTold,
  recordNews,
  type Told,
} from '@muster/db';
import { FOLD_VERSION } from '@muster/domain';
import { actNotice } from './notices.ts';
import { changedSpells } from './spells.ts';

/** A long backlog takes several looks, each with a short snapshot. */
const MOST_EVENTS = 100_000;
const MOST_ACTS = 500;

async function gatherNews(db: Database, progress: Progress, told: Told, watchedMs: number): Promise<News> {
  // As in a status reply, verdicts go by the first event not yet projected. They never go back in time.
  const judgedAt = Math.max(told.judgedAt, progress.behindSince ?? progress.now);
  const spells = await changedSpells(db, progress, told, { judgedAt, watchedMs });
  const upTo = Math.min(progress.checkpoint, told.position + MOST_EVENTS);
  const acts = await readFlaggedActs(db, progress, { after: told.position, upTo, limit: MOST_ACTS });
  const notices = [...acts.map((act) => actNotice(act, told.types)), ...spells.notices];
  return {
    position: acts[MOST_ACTS - 1]?.position ?? upTo,
    judgedAt,
    marks: spells.marks,
    notices: notices.filter(({ type }) => told.types.includes(type)),
  };
}

/**
 * Compares the live rows with what the owner has been told, and records a delivery for each difference. What was told
 * is kept by position and time, outside any generation, so a rebuild makes no difference.
 */
export async function look(db: Database, workspaceId: number, watchedMs: number): Promise<void> {
  const seen = await inSnapshot(db, async (snapshot) => {
    const told = await readTold(snapshot, workspaceId);
    const progress = await readProgress(snapshot, workspaceId);
    if (!told || progress.foldVersion !== FOLD_VERSION || progress.checkpoint < told.position) return undefined;
    return { told, news: await gatherNews(snapshot, progress, told, watchedMs) };
  });
  if (!seen) return;
  const { told, news } = seen;
  if (!told.looked || news.position > told.position || news.marks.size > 0)
    await recordNews(db, workspaceId, told, news);
}
