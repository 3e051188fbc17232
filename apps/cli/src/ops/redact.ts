import { Eraser, eraseFromLog, eraseFromViews, findLeaks } from '@muster/worker';
import type { Command } from 'commander';
import { withDatabase } from '../server/database.ts';
import { plural } from '../terminal/amounts.ts';
import { withProgressBar } from '../terminal/progress-bar.ts';
import { chooseWorkspace } from './choose-workspace.ts';
import { readSecrets } from './read-secrets.ts';

const MOST_NAMED = 10;

interface RedactOptions {
  fromFile?: string;
  workspace?: string;
  dryRun?: boolean;
}

const eventsAt = (positions: number[]): string =>
  `${plural(positions.length, 'event')}, at ${positions.slice(0, MOST_NAMED).join(', ')}${positions.length > MOST_NAMED ? ', …' : ''}`;

function eraserOf(texts: string[], command: Command): Eraser {
  try {
    return new Eraser(texts);
  } catch (error) {
    return command.error(`error: ${(error as Error).message}`);
  }
}

export async function redact(text: string | undefined, options: RedactOptions, command: Command): Promise<void> {
  const eraser = eraserOf(await readSecrets(text, options.fromFile), command);
  await withDatabase(
    async (db) => {
      const { id } = await chooseWorkspace(db, options.workspace);
      const findings = await withProgressBar('Searching', (bar) => findLeaks(db, id, eraser, bar.update));
      const { positions, inIdentifiers } = findings;
      if (inIdentifiers.length > 0) console.error(`It stays in an identifier of ${eventsAt(inIdentifiers)}.`);
      const none = 'No event holds it as text.';
      if (options.dryRun)
        return console.log(positions.length > 0 ? `Would erase it from ${eventsAt(positions)}.` : none);

      const erased = await eraseFromLog(db, id, eraser, findings);
      const rebuild = await withProgressBar('Rebuilding', (bar) => eraseFromViews(db, id, eraser, bar.update));
      if (rebuild && rebuild.state !== 'done') {
        const cause = rebuild.error ?? 'it was cancelled';
        throw new Error(
          `The log is clear, but the views may not be: their rebuild did not finish (${cause}). Run this again.`,
        );
      }
      console.log(erased > 0 ? `Erased it from ${plural(erased, 'event')}, and from the views.` : none);
      if (erased > 0) console.error('Backups, exports and the write-ahead log still hold it. Revoke a leaked key.');
    },
    { statementTimeoutMs: 0 },
  );
}
