import { closeSync, openSync, readSync, statSync } from 'node:fs';
import { cleanProse, LIMITS } from '@muster/domain';
import { addTokens, NO_TOKENS, type Tokens, type TranscriptCursor } from '../../state/tokens.ts';
import type { ClientHooks } from './client.ts';

interface Stretch {
  lines: string[];
  /** Where the next read starts: after the last whole line. */
  end: number;
}

/** The lines written after `offset`, as far as the last `maxBytes` hold them. A missing transcript has none. */
function linesSince(file: string | undefined, offset: number, maxBytes: number): Stretch {
  try {
    const stats = statSync(file ?? '');
    if (!stats.isFile() || stats.size <= offset) return { lines: [], end: stats.size };
    const start = Math.max(offset, stats.size - maxBytes);
    const buffer = Buffer.allocUnsafe(stats.size - start);
    const handle = openSync(file ?? '', 'r');
    const whole = buffer.subarray(0, readSync(handle, buffer, 0, buffer.length, start)).lastIndexOf('\n') + 1;
    closeSync(handle);
    return { lines: buffer.toString('utf8', 0, whole).split('\n'), end: start + whole };
  } catch {
    return { lines: [], end: offset };
  }
}

/** Parses only lines that show `marker`. No client promises this format, so one that fails is passed over. */
function entriesWith<Entry>(lines: string[], marker: (line: string) => boolean): Entry[] {
  return lines.filter(marker).flatMap((line) => {
    try {
      return JSON.parse(line) ?? [];
    } catch {
      return [];
    }
  });
}

/** The newest entry that passes `test`, among the lines that show `marker`. It is usually one of the last few. */
export function lastEntry<Entry>(
  file: string | undefined,
  marker: string,
  test: (entry: Entry) => boolean,
): Entry | undefined {
  for (const maxBytes of [64 * 1024, 4 * 1024 * 1024]) {
    const entry = entriesWith<Entry>(linesSince(file, 0, maxBytes).lines, (line) => line.includes(marker)).findLast(
      test,
    );
    if (entry) return entry;
  }
  return undefined;
}

const NEWEST_FILES = 20;

/** The few that were written last, newest first. */
export const newestFiles = (files: string[]): string[] =>
  files
    .map((file) => ({ file, at: statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0 }))
    .sort((a, b) => b.at - a.at)
    .slice(0, NEWEST_FILES)
    .map(({ file }) => file);

const MAX_READ_BYTES = 8 * 1024 * 1024;

/**
 * Makes a client's `readTranscript` from what one entry means. Only what was written since the cursor is read, so a
 * hook costs the same however long the conversation.
 */
export function transcriptReader<Entry>(
  marker: RegExp,
  take: (cursor: TranscriptCursor, entry: Entry) => TranscriptCursor,
): ClientHooks['readTranscript'] {
  return (file, cursor) => {
    const { lines, end } = linesSince(file, cursor?.offset ?? 0, MAX_READ_BYTES);
    const entries = entriesWith<Entry>(lines, (line) => marker.test(line));
    return entries.reduce(take, { totals: NO_TOKENS, ...cursor, offset: end });
  };
}

export const tokenCount = (value: unknown): number => (Number.isSafeInteger(value) ? Number(value) : 0);

export const withFailure = (cursor: TranscriptCursor, text: string): TranscriptCursor => ({
  ...cursor,
  failure: cleanProse(text, LIMITS.proseChars),
});

/** For a transcript that repeats a message with its usage so far, where `tokens` replaces what was counted for `id`. */
export function withMessage(cursor: TranscriptCursor, id: string | undefined, tokens: Tokens): TranscriptCursor {
  const counted = id && cursor.lastMessage?.id === id ? cursor.lastMessage : NO_TOKENS;
  const totals = addTokens(addTokens(cursor.totals, tokens), counted, -1);
  return { ...cursor, totals, lastMessage: { id: id ?? '', ...tokens }, failure: undefined };
}
