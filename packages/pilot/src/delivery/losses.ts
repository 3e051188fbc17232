import { appendToLog, readText } from '../system/files.ts';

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

export function recordLoss(file: string, loss: Omit<Loss, 'at'>): Loss {
  const entry = { at: new Date().toISOString(), ...loss };
  try {
    appendToLog(file, JSON.stringify(entry));
  } catch {
    // A full disk must not stop the sending. The caller is told of the loss all the same.
  }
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

export const describeLoss = ({ kind, count, reason }: Loss): string =>
  `${count === 1 ? '1 event was' : `${count} events were`} ${kind}: ${reason}`;
