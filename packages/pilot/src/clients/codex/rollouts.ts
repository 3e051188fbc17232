import { closeSync, openSync, readdirSync, readSync } from 'node:fs';
import { basename, join } from 'node:path';
import { addTokens, NO_TOKENS, sumTokens, type Tokens, type TranscriptCursor } from '../../state/tokens.ts';
import { readTranscript } from './transcript.ts';

/** A rollout's first line names its session within this many bytes, before the long instructions. */
const HEADER_BYTES = 1024;

/**
 * Follows the transcripts of one thread and its sub-agents. Codex's stream names no model, leaves sub-agents out, and
 * gives tokens only once the turn is over.
 */
export class Rollouts {
  private readonly cursors = new Map<string, TranscriptCursor | undefined>();
  private readonly strangers = new Set<string>();
  private readonly before: Tokens;

  /** What a thread that is `resumed` has used already belongs to its earlier turns. */
  constructor(
    private readonly home: string,
    private readonly threadId: string,
    resumed: boolean,
  ) {
    this.before = resumed ? this.total() : NO_TOKENS;
  }

  /** Nothing where no rollout shows a request, as with `--ephemeral`. */
  turnTokens(): Tokens | undefined {
    const tokens = addTokens(this.total(), this.before, -1);
    return tokens.inputTokens > 0 ? tokens : undefined;
  }

  private total(): Tokens {
    this.discover();
    for (const [file, cursor] of this.cursors) this.cursors.set(file, readTranscript(file, cursor));
    return sumTokens([...this.cursors.values()].map((cursor) => cursor?.totals ?? NO_TOKENS));
  }

  /** Names begin with the time, so a sub-agent's is no older than its parent's. */
  private discover(): void {
    try {
      const folder = join(this.home, 'sessions');
      const files = readdirSync(folder, { recursive: true, encoding: 'utf8' }).filter((name) =>
        name.endsWith('.jsonl'),
      );
      const own = files.find((name) => name.includes(this.threadId));
      if (!own) return;
      const [startedAt = ''] = basename(own).split(this.threadId);
      for (const file of files.filter((name) => basename(name) >= startedAt).map((name) => join(folder, name))) {
        if (this.cursors.has(file) || this.strangers.has(file)) continue;
        const header = headerOf(file);
        if (header.includes(this.threadId)) this.cursors.set(file, undefined);
        else if (header) this.strangers.add(file);
      }
    } catch {
      // The stream's own totals stand in.
    }
  }
}

function headerOf(file: string): string {
  const [buffer, handle] = [Buffer.alloc(HEADER_BYTES), openSync(file, 'r')];
  try {
    return buffer.toString('utf8', 0, readSync(handle, buffer));
  } finally {
    closeSync(handle);
  }
}
