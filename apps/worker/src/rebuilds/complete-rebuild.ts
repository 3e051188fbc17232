import { setTimeout as sleep } from 'node:timers/promises';
import { type Database, findRebuild, type Rebuild, removeRetiredRows, retiredGenerations } from '@muster/db';
import { FOLD_VERSION } from '@muster/domain';
import { advanceRebuild } from './advance-rebuild.ts';

const POLL_MS = 100;

/** Sees a rebuild to its end and removes the old rows, with no worker or beside one. Gives the rebuild as it ended. */
export async function completeRebuild(
  db: Database,
  started: Rebuild,
  onProgress: (done: number, total: number) => void = () => {},
): Promise<Rebuild> {
  const { workspaceId, id, state, foldVersion } = started;
  if (state === 'running' && foldVersion !== FOLD_VERSION)
    throw new Error(
      `Another release of Muster is running rebuild ${id}. Wait for it, or run \`muster rebuild --cancel\`.`,
    );
  async function look(): Promise<Rebuild> {
    const rebuild = (await findRebuild(db, workspaceId, id)) as Rebuild;
    onProgress(rebuild.done, rebuild.total);
    return rebuild;
  }

  let rebuild = started;
  const watch = setInterval(() => void look().catch(() => {}), POLL_MS);
  try {
    for (; rebuild.state === 'running'; rebuild = await look()) {
      if (!(await advanceRebuild(db, rebuild))) await sleep(POLL_MS);
    }
  } finally {
    clearInterval(watch);
  }
  for (const scope of await retiredGenerations(db))
    while (scope.workspaceId === workspaceId && (await removeRetiredRows(db, scope)));
  return rebuild;
}
