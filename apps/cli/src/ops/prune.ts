import { positionAt, pruneMessages, recordedTimeOf } from '@muster/db';
import { withDatabase } from '../server/database.ts';
import { plural, thousands } from '../terminal/amounts.ts';
import { withProgressBar } from '../terminal/progress-bar.ts';
import { chooseWorkspace } from './choose-workspace.ts';

interface PruneOptions {
  /** A position, or a time. */
  before: number | string;
  workspace?: string;
  dryRun?: boolean;
}

export function prune({ before: when, workspace, dryRun }: PruneOptions): Promise<void> {
  return withDatabase(async (db) => {
    const { id, head } = await chooseWorkspace(db, workspace);
    const time = typeof when === 'string' ? Date.parse(when) : ((await recordedTimeOf(db, id, when)) ?? Date.now());
    const upTo = typeof when === 'string' ? await positionAt(db, id, time - 1) : Math.min(head, when - 1);
    const before = new Date(time).toISOString();
    const { messages, bytes } = await withProgressBar('Pruning', (bar) =>
      pruneMessages(db, id, { upTo, before, dryRun, onProgress: bar.update }),
    );
    const what = `the bodies of ${plural(messages, 'message')} (${thousands(bytes)} bytes)`;
    console.log(
      `${dryRun ? 'Would drop' : 'Dropped'} ${what} from before ${typeof when === 'string' ? before : `position ${when}`}.`,
    );
  });
}
