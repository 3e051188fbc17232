import {
  appendFileSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { delimiter, dirname, join, sep } from 'node:path';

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
  try {
    writeFileSync(draft, content, { mode: 0o600 });
    renameSync(draft, file);
  } catch (error) {
    rmSync(draft, { force: true });
    throw error;
  }
}

const MAX_LOG_BYTES = 2 * 1024 * 1024;

/** Keeps one older file beside the log, so that neither grows for ever. */
export function appendToLog(file: string, line: string): void {
  mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
  const size = statSync(file, { throwIfNoEntry: false })?.size ?? 0;
  if (size > MAX_LOG_BYTES) unlessMissing(() => renameSync(file, `${file}.1`));
  appendFileSync(file, `${line}\n`, { mode: 0o600 });
}

export const onPath = (name: string, env: NodeJS.ProcessEnv): string[] =>
  (env.PATH ?? '')
    .split(delimiter)
    .filter(Boolean)
    .map((folder) => join(folder, name))
    .filter(existsSync);

/** A folder is within itself. */
export const isWithin = (path: string, folder: string): boolean => (path + sep).startsWith(folder + sep);
