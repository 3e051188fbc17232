import type { ClientHooks, Heard } from '../clients/common/client.ts';
import { isCallSignal } from '../conversation/signal.ts';
import { addTokens, NO_TOKENS, type TranscriptCursor } from '../state/tokens.ts';

const FOLLOWED_SUBAGENTS = 40;

/** Reads what a conversation and its sub-agents have written since. Hooks share the cursor, so the seat must be locked. */
export function readTranscripts(
  client: ClientHooks,
  heard: Heard,
  before: TranscriptCursor | undefined,
): TranscriptCursor {
  // A sub-agent's hook may name its own transcript as the conversation's.
  const own = heard.signal.subagentId ? before : client.readTranscript(heard.transcript, before);
  return { offset: 0, totals: NO_TOKENS, ...own, subagents: followSubagents(client, heard, before?.subagents) };
}

function followSubagents(
  client: ClientHooks,
  { signal, subagentTranscript: named, subagentTranscripts: listed = [] }: Heard,
  known: TranscriptCursor['subagents'],
): TranscriptCursor['subagents'] {
  if (!known && !named && listed.length === 0) return undefined;
  const cursors = { ...known?.cursors };
  let totals = known?.totals ?? NO_TOKENS;
  // What a transcript holds as its sub-agent starts was inherited, or has been counted before.
  if (named && signal.kind === 'subagent.started') cursors[named] ??= client.readTranscript(named);
  // A sub-agent that is interrupted never says so, and its last tokens are found between the calls.
  const others = [...listed, ...(isCallSignal(signal) ? [] : Object.keys(cursors))];
  for (const file of new Set(named ? [named, ...others] : others)) {
    const cursor = client.readTranscript(file, cursors[file]);
    totals = addTokens(totals, addTokens(cursor.totals, cursors[file]?.totals ?? NO_TOKENS, -1));
    // The one that was heard last is forgotten last.
    if (file === named) delete cursors[file];
    cursors[file] = cursor;
  }
  return { totals, cursors: Object.fromEntries(Object.entries(cursors).slice(-FOLLOWED_SUBAGENTS)) };
}
