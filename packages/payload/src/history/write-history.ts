import { countChars, cutMarker, type Warning } from '@muster/domain';
import { clip, fitLeading, jsonBytes, takeBytes } from '../budget/bytes.ts';
import { type HistoryEntry, historyReply } from '../replies/history.ts';
import { type JsonOf, toJson } from '../replies/json.ts';
import { wholeSeconds } from '../replies/values.ts';

export const EXCERPT_CHARS = 400;
/** Keeps one entry within the least budget, whatever its script. */
const EXCERPT_BYTES = 800;

export type HistoryJson = JsonOf<typeof historyReply>;

interface HistoryItem {
  position: number;
  at: number;
  name: string;
  type: string;
  role: string | null;
  runId: string | null;
  offset: number;
  /** Null for a pruned message. */
  excerpt: string | null;
  chars: number | null;
}

const CUT_NOTE = 'For the whole of a cut text, call again with its position.';
const MORE_NOTE = 'For older entries, call again with before=nextBefore.';
const UNSEARCHED_NOTE = 'Older events were not searched yet: call again with before=nextBefore.';

function entryOf({ position, at, name, type, role, runId, offset, excerpt, chars }: HistoryItem): HistoryEntry {
  const after = (chars ?? 0) - offset - countChars(excerpt ?? '');
  const text = clip(`${excerpt ?? ''}${after > 0 ? cutMarker(after) : ''}`, EXCERPT_BYTES);
  return {
    position,
    at: wholeSeconds(at),
    name,
    type,
    role: role ?? undefined,
    runId: runId ?? undefined,
    offset: offset || undefined,
    text,
    pruned: excerpt === null || undefined,
  };
}

interface HistoryPage {
  /** Newest first. One beyond `limit` shows that there are more. */
  items: HistoryItem[];
  limit: number;
  /** Set where the search ran out of time before it reached the start. */
  unsearchedBefore?: number;
}

export function writeHistory(
  { items, limit, unsearchedBefore }: HistoryPage,
  warnings: Warning[],
  budget: number,
): HistoryJson {
  const carried = warnings.length > 0 ? warnings : undefined;
  const frame = {
    entries: [],
    nextBefore: Number.MAX_SAFE_INTEGER,
    note: `${CUT_NOTE} ${UNSEARCHED_NOTE}`,
    warnings: carried,
  };
  const all = items.slice(0, limit).map(entryOf);
  const entries = all.slice(0, fitLeading(all, budget - jsonBytes(frame), (entry) => jsonBytes(entry) + 1).count);
  const more = entries.length < items.length;
  const cut = entries.some(({ text, offset }) => offset !== undefined || text.endsWith(' chars]'));
  const notes = [cut && CUT_NOTE, more ? MORE_NOTE : unsearchedBefore !== undefined && UNSEARCHED_NOTE];
  const nextBefore = more ? entries.at(-1)?.position : unsearchedBefore;
  return toJson(historyReply, {
    entries,
    nextBefore,
    note: notes.filter(Boolean).join(' ') || undefined,
    warnings: carried,
  });
}

/** One page of an entry's whole text. `from` is what follows `offset`: all of it, or at least `budget` characters. */
export function writeTextPage(
  from: string,
  offset: number,
  totalChars: number,
  warnings: Warning[],
  budget: number,
): HistoryJson {
  const carried = warnings.length > 0 ? warnings : undefined;
  const text = takeBytes(from, budget - jsonBytes({ text: '', totalChars, nextOffset: totalChars, warnings: carried }));
  const end = offset + countChars(text);
  return toJson(historyReply, { text, totalChars, nextOffset: end < totalChars ? end : undefined, warnings: carried });
}
