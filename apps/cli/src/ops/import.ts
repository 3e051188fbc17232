import { open } from 'node:fs/promises';
import { Refusal } from '@muster/domain';
import { dataDir, readLocalFile } from '@muster/pilot';
import { importWorkspace } from '@muster/worker';
import { withDatabase } from '../server/database.ts';
import { plural } from '../terminal/amounts.ts';
import { printable } from '../terminal/printable.ts';
import { withProgressBar } from '../terminal/progress-bar.ts';

const DEFAULT_URL = 'http://127.0.0.1:7420';

export async function importFrom(
  file: string,
  options: { workspace?: string; keepUnreadable?: boolean },
): Promise<void> {
  const chunks = file === '-' ? process.stdin : (await open(file)).createReadStream();
  const { name, events, access } = await withDatabase(
    (db) =>
      withProgressBar('Importing', ({ update }) =>
        importWorkspace(db, chunks, { ...options, name: options.workspace, onProgress: update }),
      ),
    { statementTimeoutMs: 0 },
  ).catch((error) => {
    chunks.destroy();
    const isTaken = error instanceof Refusal && error.code === 'workspace_exists';
    throw isTaken ? new Error(`${error.message.slice(0, -1)} with --workspace.`) : error;
  });
  console.error(
    `Imported ${plural(events, 'event')} as ${printable(name)}. Its tokens are new, and shown only this once.`,
  );
  const url = process.env.MUSTER_URL?.trim() || (readLocalFile(dataDir())?.url ?? DEFAULT_URL);
  console.log(JSON.stringify({ url, ...access }, null, 2));
}
