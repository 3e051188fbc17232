import { type EventWithBody, readEventsBefore } from '@muster/db';
import { entryOf, LIMITS, Refusal, runIdOf, takeChars, tryDecode } from '@muster/domain';
import type { Workspace } from '../../workspace/workspaces.ts';
import type { HistoryEntry, HistoryQuery, HistoryReply } from '../replies.ts';
import { plain, wordsOf } from '../words.ts';

const PAGE = 20;
const MOST_LIVE = 1000;
const BATCH = 50;
const SEARCH_MS = 1500;
const EXCERPT_CHARS = 2000;
const WHOLE_CHARS = LIMITS.messageChars * 2;

function historyEntryOf(stored: EventWithBody): HistoryEntry {
  const { position, at, type, body } = stored;
  const event = tryDecode(stored);
  if ('error' in event) return { position, at, type, summary: 'Sent an event that cannot be read', text: event.error };
  const [summary, ...texts] = entryOf(event.type).sentence(event.data, body);
  return { position, at, type, runId: runIdOf(event), summary, text: [...new Set(texts.filter(Boolean))].join('\n') };
}

function excerptOf(entry: HistoryEntry): HistoryEntry {
  const text = takeChars(entry.text ?? '', EXCERPT_CHARS);
  return text === entry.text ? entry : { ...entry, text: `${text}…`, cut: true };
}

/** An agent's events as sentences. A search goes by what is shown, the run's id and the event's type. */
export async function readHistory({ db, id }: Workspace, asked: HistoryQuery): Promise<HistoryReply> {
  const { instanceId, query = '', from } = asked;
  const words = wordsOf(plain(query));
  const bodyChars = words.length > 0 ? WHOLE_CHARS : EXCERPT_CHARS + 1;
  const deadline = Date.now() + SEARCH_MS;
  const entries: HistoryReply['entries'] = {};
  let room = from === undefined ? PAGE : MOST_LIVE;
  let before = asked.before ?? Number.MAX_SAFE_INTEGER;
  do {
    const events = await readEventsBefore(db, id, { instanceId, before, limit: BATCH, bodyChars });
    for (const event of events) {
      if (from !== undefined && event.position < from) return { entries, nextBefore: from };
      // Running totals would crowd out what happened; the page shows the latest.
      if (event.type === 'usage.reported') continue;
      const entry = historyEntryOf(event);
      const text = words.length > 0 ? plain([entry.summary, entry.text, entry.type, entry.runId].join('\n')) : '';
      if (!words.every((word) => text.includes(word))) continue;
      if (room-- === 0) return { entries, nextBefore: event.position + 1 };
      entries[event.position] = excerptOf(entry);
    }
    if (events.length < BATCH) return { entries };
    before = (events.at(-1) as EventWithBody).position;
  } while (Date.now() < deadline);
  return { entries, nextBefore: before };
}

export async function readEntry({ db, id }: Workspace, position: number): Promise<HistoryEntry> {
  const [event] = await readEventsBefore(db, id, { before: position + 1, limit: 1, bodyChars: WHOLE_CHARS });
  if (event?.position !== position) throw new Refusal('entry_not_found', 'The log has no such entry.');
  return historyEntryOf(event);
}
