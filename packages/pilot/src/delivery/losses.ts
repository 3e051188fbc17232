import { appendFileSync, mkdirSync, renameSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import { readText, unlessMissing } from '../system/files.ts';

/** Events that will never reach the server. */
export interface Loss {
  at: string;
  kind: 'dropped' | 'refused';
  count: number;
  reason: string;
  instanceId?: string;
  /** A refused event, whole, so that it can be mended and sent again. */
  event?: unknown;
}

const MAX_LOG_BYTES = 2 * 1024 * 1024;

/** Keeps one older file beside the log, so that neither grows for ever. */
export function appendToLog(file: string, line: string): void {
  mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
  const size = statSync(file, { throwIfNoEntry: false })?.size ?? 0;
  if (size > MAX_LOG_BYTES) unlessMissing(() => renameSync(file, `${file}.1`));
  appendFileSync(file, `${line}\n`, { mode: 0o600 });
}

export function recordLoss(file: string, loss: Omit<Loss, 'at'>): Loss {
  const entry = { at: new Date().toISOString(), ...loss };
  appendToLog(file, JSON.stringify(entry));
  return entry;
}

export function readLosses(file: string): Loss[] {
  const lines = [`${file}.1`, file].flatMap((part) => readText(part)?.split('\n') ?? []);
  return lines.flatMap((line) => {
    try {
      return JSON.parse(line);
    } catch {
      return [];
    }
  });
}
