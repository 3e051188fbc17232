import { createHash } from 'node:crypto';
import { mkdirSync, readdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';

/** A short, stable file name for any text. */
export const fingerprint = (text: string): string => createHash('sha256').update(text).digest('hex').slice(0, 16);

/** Other processes remove files at any moment, so a missing one is an answer and no fault. */
export function unlessMissing<Result>(action: () => Result): Result | undefined {
  try {
    return action();
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ENOENT') return undefined;
    throw error;
  }
}

export const namesIn = (folder: string): string[] => unlessMissing(() => readdirSync(folder).sort()) ?? [];

export const readText = (file: string): string | undefined =>
  unlessMissing(() => new TextDecoder().decode(readFileSync(file)));

/** A reader sees the old file or the new one, even if the writer is killed. */
export function writeWhole(file: string, content: string | Buffer): void {
  const draft = `${file}.${process.pid}.tmp`;
  mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
  writeFileSync(draft, content, { mode: 0o600 });
  renameSync(draft, file);
}
