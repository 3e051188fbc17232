import { basename, dirname, join } from 'node:path';
import { requestTokens } from '../../state/tokens.ts';
import { namesIn } from '../../system/files.ts';
import { asRecord, asRecords, asText } from '../../system/loose-json.ts';
import type { Heard } from '../common/client.ts';
import {
  lastEntry,
  newestFiles,
  tokenCount,
  transcriptReader,
  withFailure,
  withMessage,
} from '../common/transcript.ts';

interface Entry {
  id?: string;
  type?: string;
  model?: unknown;
  content?: unknown;
  tokens?: unknown;
  toolCalls?: unknown;
}

export const SUBAGENT_TOOL = 'invoke_agent';

export const readTranscript = transcriptReader<Entry>(/"type":"(?:gemini|error)"/, (cursor, entry) => {
  if (entry.type === 'error' && typeof entry.content === 'string') return withFailure(cursor, entry.content);
  if (entry.type !== 'gemini' || !entry.tokens) return cursor;
  const { input, output, cached, thoughts, tool } = asRecord(entry.tokens);
  const tokens = requestTokens(entry.model, {
    inputTokens: tokenCount(input) + tokenCount(tool),
    outputTokens: tokenCount(output) + tokenCount(thoughts),
    cacheReadTokens: tokenCount(cached),
  });
  // A message is written again whenever one of its calls moves on.
  return withMessage(cursor, entry.id, tokens);
});

const lastMessage = (file: unknown): Entry | undefined =>
  lastEntry<Entry>(asText(file), '"type":"gemini"', ({ type }) => type === 'gemini');

/** `said` is all that the model has said since the person's prompt, of which the answer is the last message. */
export function answerIn(file: unknown, said: unknown): string | undefined {
  const last = asText(lastMessage(file)?.content);
  return last && String(said).trimEnd().endsWith(last.trimEnd()) ? last : asText(said);
}

/** A sub-agent's calls look like the conversation's own, so only the transcript shows that one may have made a call. */
export const subagentIsAtWork = (file: unknown): boolean =>
  asRecords(lastMessage(file)?.toolCalls).some(
    ({ name, status }) => name === SUBAGENT_TOOL && !['success', 'error', 'cancelled'].includes(String(status)),
  );

export function subagentTranscriptsOf({ transcript, sessionId }: Heard): string[] {
  const folder = transcript && join(dirname(transcript), basename(sessionId));
  return folder ? newestFiles(namesIn(folder).map((name) => join(folder, name))) : [];
}
