import { once } from 'node:events';
import { createWriteStream, lstatSync } from 'node:fs';
import { rename, rm } from 'node:fs/promises';
import { pipeline } from 'node:stream/promises';
import { exportWorkspace } from '@muster/worker';
import { withDatabase } from '../server/database.ts';
import { printable } from '../terminal/printable.ts';
import { withProgressBar } from '../terminal/progress-bar.ts';
import { chooseWorkspace } from './choose-workspace.ts';

/** An export that fails never takes the place of the one before. A link, a device or a pipe is written as it is. */
async function writeWhole(file: string, pieces: AsyncIterable<string>): Promise<void> {
  if (lstatSync(file, { throwIfNoEntry: false })?.isFile() === false) return pipeline(pieces, createWriteStream(file));
  const partial = `${file}.${process.pid}.partial`;
  try {
    await pipeline(pieces, createWriteStream(partial, { flags: 'wx', mode: 0o600, flush: true }));
    await rename(partial, file);
  } finally {
    await rm(partial, { force: true });
  }
}

async function print(pieces: AsyncIterable<string>): Promise<void> {
  for await (const piece of pieces) if (!process.stdout.write(piece)) await once(process.stdout, 'drain');
}

export function exportTo({ workspace: name, output }: { workspace?: string; output?: string }): Promise<void> {
  return withDatabase(async (db) => {
    const workspace = await chooseWorkspace(db, name);
    await withProgressBar('Exporting', (bar) => {
      const pieces = exportWorkspace(db, workspace, bar.update);
      return output && output !== '-' ? writeWhole(output, pieces) : print(pieces);
    });
    if (output) console.error(printable(`Exported ${workspace.name} to ${output}.`));
  });
}
