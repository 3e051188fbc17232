import { listWorkspaces, rebuildCommands, startRebuild } from '@muster/db';
import { completeRebuild } from '@muster/worker';
import { withDatabase } from '../server/database.ts';
import { plural } from '../terminal/amounts.ts';
import { printable } from '../terminal/printable.ts';
import { withProgressBar } from '../terminal/progress-bar.ts';
import { chooseWorkspace } from './choose-workspace.ts';
import { requireDone } from './rebuild.ts';

export function rebuildAll(only: string | undefined): Promise<void> {
  return withDatabase(async (db, url) => {
    const workspaces = only === undefined ? await listWorkspaces(db) : [await chooseWorkspace(db, only)];
    if (workspaces.length === 0) console.log('The database has no workspace.');
    for (const { id, name } of workspaces) {
      const mended = await rebuildCommands(url, id);
      const started = await startRebuild(db, id);
      const ended = await withProgressBar(printable(name), (bar) => completeRebuild(db, started, bar.update));
      requireDone(ended);
      const commands =
        mended > 0 ? `Mended ${plural(mended, 'row')} of the roster and orders.` : 'The roster and orders were right.';
      console.log(`${printable(name)}: rebuilt the views from ${plural(ended.done, 'event')}. ${commands}`);
    }
  });
}
