import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { addTokens, requestTokens } from '../../state/tokens.ts';
import { namesIn } from '../../system/files.ts';
import { asRecord, asText } from '../../system/loose-json.ts';
import { lastEntry, newestFiles, tokenCount, transcriptReader, withFailure } from '../common/transcript.ts';

/** A line of the transcript, or of the engine's stream. `agentId` marks a sub-agent's. */
export interface Entry {
  type?: string;
  agentId?: string;
  data?: Record<string, unknown>;
}

export const home = (env: NodeJS.ProcessEnv): string => env.COPILOT_HOME || join(env.HOME || homedir(), '.copilot');

export const transcriptOf = (sessionId: string, env: NodeJS.ProcessEnv): string =>
  join(home(env), 'session-state', basename(sessionId), 'events.jsonl');

export const readTranscript = transcriptReader<Entry>(/"session\.(?:usage_record|error)"/, (cursor, { type, data }) => {
  if (type === 'session.error' && typeof data?.message === 'string') return withFailure(cursor, data.message);
  if (type !== 'session.usage_record') return cursor;
  const usage = asRecord(data?.usage);
  const tokens = requestTokens(usage.model, {
    inputTokens: tokenCount(usage.inputTokens),
    outputTokens: tokenCount(usage.outputTokens),
    cacheReadTokens: tokenCount(usage.cacheReadTokens),
    cacheWriteTokens: tokenCount(usage.cacheWriteTokens),
  });
  return { ...cursor, totals: addTokens(cursor.totals, tokens), failure: undefined };
});

export function answerIn(transcript: string | undefined): string | undefined {
  const isOwn = ({ type, agentId }: Entry): boolean => type === 'assistant.message' && !agentId;
  return asText(lastEntry(transcript, '"assistant.message"', isOwn)?.data?.content);
}

/** A sub-agent names only its parent, which may be another sub-agent. The conversation is the one whose transcript has it. */
export function conversationOf(parentId: string, env: NodeJS.ProcessEnv): string {
  if (existsSync(transcriptOf(parentId, env))) return parentId;
  const transcripts = namesIn(join(home(env), 'session-state')).map((id) => transcriptOf(id, env));
  const isParents = ({ agentId }: Entry): boolean => agentId === parentId;
  const found = newestFiles(transcripts.filter(existsSync)).find((file) => lastEntry(file, parentId, isParents));
  return found ? basename(dirname(found)) : parentId;
}
