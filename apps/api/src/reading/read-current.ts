import { type Database, inSnapshot, type Progress, readProgress } from '@muster/db';
import { FOLD_VERSION, OLDEST_READABLE_FOLD_VERSION, Refusal, type Warning } from '@muster/domain';
import type { Moment } from '@muster/payload';
import type { Workspace } from '../workspace/workspaces.ts';

const PATIENCE_MS = 1000;

/** One snapshot of the live views. */
export interface Reading {
  db: Database;
  scope: Progress;
  moment: Moment;
}

/** Verdicts go by the time of the first event not yet projected, so a slow worker never makes an agent stalled. */
function momentOf({ checkpoint, head, now, behindSince }: Progress, wanted: number, warnings: Warning[]): Moment {
  if (checkpoint >= wanted) return { asOf: now, position: checkpoint, warnings };
  return { asOf: behindSince ?? now, position: checkpoint, stale: { eventsBehind: head - checkpoint }, warnings };
}

async function readableProgress(db: Database, workspaceId: number): Promise<Progress> {
  const progress = await readProgress(db, workspaceId);
  if (progress.foldVersion >= OLDEST_READABLE_FOLD_VERSION && progress.foldVersion <= FOLD_VERSION) return progress;
  throw new Refusal(
    'not_ready',
    "The views are of another release's fold, and are being rebuilt. Try again shortly; `muster doctor` says more.",
  );
}

/** Reads views that hold every event acknowledged before the call, or, after a second's wait, marked stale. */
export async function readCurrent<Result>(
  workspace: Workspace,
  warnings: Warning[],
  read: (reading: Reading) => Promise<Result>,
): Promise<Result> {
  const readAt = (db: Database, progress: Progress, wanted: number): Promise<Result> =>
    read({ db, scope: progress, moment: momentOf(progress, wanted, warnings) });
  const first = await inSnapshot(workspace.db, async (db) => {
    const progress = await readableProgress(db, workspace.id);
    const { head, checkpoint } = progress;
    return checkpoint >= head ? { result: await readAt(db, progress, head) } : { head };
  });
  if (first.head === undefined) return first.result;
  const { head } = first;
  await workspace.projection.until(head, PATIENCE_MS);
  return inSnapshot(workspace.db, async (db) => readAt(db, await readableProgress(db, workspace.id), head));
}
