import { join } from 'node:path';
import type { LiveAgent } from '../reporter/live-agent.ts';
import type { WorkItem } from '../sdk-types/api.ts';
import { readText, writeWhole } from '../system/files.ts';
import { fingerprint } from '../system/fingerprint.ts';
import { releaseLock, takeLock } from '../system/process-lock.ts';

export interface Entries {
  /** Orders acted on, and runs started or stopped, newest last. */
  taken: string[];
  /** Set while a run is open, so that a restart can close it. */
  openRunId?: string;
  /** The conversation that a prompt resumes. */
  last?: { runId: string; workItem?: WorkItem; memory?: unknown };
}

const MOST_TAKEN = 1000;

/** What the loop must still know after a crash. One process holds it at a time. */
export class Journal {
  entries: Entries;
  private readonly file: string;
  private readonly lock: string;

  constructor({ site: { dataDir, server }, instanceId, name }: LiveAgent) {
    const stem = join(dataDir, 'pilots', fingerprint(`${server().token}\n${instanceId}`));
    this.file = `${stem}.json`;
    this.lock = `${stem}.pid`;
    this.entries = read(this.file);
    const holder = takeLock(this.lock);
    if (holder !== undefined) {
      throw new Error(`Process ${holder} already takes the orders of ${name}. Stop it, or use another name.`);
    }
  }

  has(id: string | undefined): boolean {
    return id !== undefined && this.entries.taken.includes(id);
  }

  write(changes: Partial<Entries>, ...taken: string[]): void {
    this.entries = { ...this.entries, ...changes, taken: [...this.entries.taken, ...taken].slice(-MOST_TAKEN) };
    writeWhole(this.file, JSON.stringify(this.entries));
  }

  release(): void {
    releaseLock(this.lock);
  }
}

function read(file: string): Entries {
  try {
    return { taken: [], ...JSON.parse(readText(file) ?? '{}') };
  } catch (error) {
    throw new Error(`${file} cannot be read: ${(error as Error).message}. Remove it to start afresh.`);
  }
}
