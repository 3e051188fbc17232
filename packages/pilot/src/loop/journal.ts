import { join } from 'node:path';
import type { LiveAgent } from '../reporter/live-agent.ts';
import type { WorkItem } from '../sdk-types/api.ts';
import { readText, writeWhole } from '../system/files.ts';
import { fingerprint } from '../system/fingerprint.ts';
import { releaseLock, takeLock } from '../system/process-lock.ts';

/** A goal and the prompts that followed it up: one conversation of the engine. */
export interface Thread {
  /** Its first run's id. A journal of the first release has none. */
  id?: string;
  /** Its newest run. */
  runId: string;
  objective?: string;
  /** Until it is done. */
  workItem?: WorkItem;
  /** Its goal stopped at a question, so an answer goes on with the goal itself. */
  asked?: boolean;
  memory?: unknown;
  /** Where its newest run worked. */
  folder?: string;
}

export interface Entries {
  /** Orders acted on, and runs started or stopped, newest last. */
  taken: string[];
  /** Set while a run is open, so that a restart can close it. */
  openRunId?: string;
  last?: Thread;
  /** The threads before the last, newest first. A prompt may resume any of them. */
  earlier?: Thread[];
}

const MOST_TAKEN = 1000;
const MOST_EARLIER = 50;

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

  threadOf(id: string | undefined): Thread | undefined {
    const { last, earlier = [] } = this.entries;
    return id === undefined
      ? undefined
      : [last, ...earlier].find((thread) => thread?.id === id || thread?.runId === id);
  }

  /** Makes `thread` the last, in place of the one that it resumes. */
  open(thread: Thread, resumed: Thread | undefined): void {
    const { last, earlier = [] } = this.entries;
    const others = [...(last ? [last] : []), ...earlier].filter((each) => each !== resumed);
    const kept = others.filter((each, index) => index < MOST_EARLIER || each.asked).slice(0, 2 * MOST_EARLIER);
    this.write({ last: thread, earlier: kept });
  }

  changeLast(change: Partial<Thread>, others: Partial<Entries> = {}): void {
    const { last } = this.entries;
    this.write({ ...others, last: last && { ...last, ...change } });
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
