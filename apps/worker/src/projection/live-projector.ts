import { setTimeout as sleep } from 'node:timers/promises';
import { DatabaseUnavailable, inTransaction, readEvents, takeLiveCheckpoint } from '@muster/db';
import { FOLD_VERSION, type StoredEvent } from '@muster/domain';
import type { WorkerContext } from '../duty.ts';
import { Projection } from './projection.ts';

const BATCH_EVENTS = 5000;
/** No agent of a batch is visible before the last is written. */
const BATCH_AGENTS = 1000;
/** A batch smaller than this means a quiet log, which is projected at once. */
const BUSY_EVENTS = 16;
const REST_FACTOR = 6;
const LONGEST_REST_MS = 400;
/** Events a second that earn the longest rest. A lighter load leaves the writers room, so resting only adds lag. */
const FLOOD_RATE = 2000;

function takeBatch(events: StoredEvent[]): StoredEvent[] {
  const agents = new Set<string>();
  const end = events.findIndex(({ instanceId }) => agents.add(instanceId).size > BATCH_AGENTS);
  return end < 0 ? events : events.slice(0, end);
}

/** Keeps one workspace's live generation level with its log. Any number of processes may run one. */
export class LiveProjector {
  private projection?: Projection;
  private running?: Promise<void>;
  private wokenMeanwhile = false;
  private hurry = new AbortController();
  private stopped = false;
  /** The last batch was cut short by a limit, so more events wait. */
  private isBehind = false;
  private lastComplaint = '';
  private lastBatchAt = 0;
  /** When it last had anything to do. */
  activeAt = Date.now();

  constructor(
    private readonly context: WorkerContext,
    private readonly workspaceId: number,
  ) {}

  /** Resolves once it has caught up. `urgent` means that a reader is waiting. It never rejects: the sweep retries. */
  wake(urgent = false): Promise<void> {
    if (urgent) this.hurry.abort();
    this.wokenMeanwhile = true;
    this.running ??= this.catchUp().finally(() => {
      this.running = undefined;
    });
    return this.running;
  }

  async stop(): Promise<void> {
    this.stopped = true;
    this.hurry.abort();
    await this.running;
  }

  private async catchUp(): Promise<void> {
    try {
      while (this.wokenMeanwhile && !this.stopped) {
        this.wokenMeanwhile = false;
        if (this.hurry.signal.aborted) this.hurry = new AbortController();
        const began = performance.now();
        const folded = await this.projectBatch();
        // Another process may have appended meanwhile, and its wake-up found the checkpoint taken.
        this.wokenMeanwhile ||= folded > 0;
        const rate = (folded * 1000) / (began - this.lastBatchAt);
        this.lastBatchAt = began;
        if (folded >= BUSY_EVENTS && !this.isBehind) await this.rest(performance.now() - began, rate);
      }
    } catch (error) {
      this.projection = undefined;
      this.complain(error instanceof DatabaseUnavailable ? 'warn' : 'error', (error as Error).message);
    }
  }

  /** Under load, larger batches rewrite each row less often and leave the machine to the writers. */
  private async rest(workedMs: number, eventsASecond: number): Promise<void> {
    const longest = LONGEST_REST_MS * Math.min(1, eventsASecond / FLOOD_RATE) ** 2;
    await sleep(Math.min(longest, workedMs * REST_FACTOR), undefined, { signal: this.hurry.signal }).catch(() => {});
  }

  /** Gives how many events it folded. */
  private projectBatch(): Promise<number> {
    const { context, workspaceId } = this;
    return inTransaction(context.db, async (transaction) => {
      const read = (after: number): Promise<StoredEvent[]> =>
        readEvents(transaction, workspaceId, { after, limit: BATCH_EVENTS });
      // The worker that wrote the last batch will likely write this one, so it asks for the events at once.
      const [checkpoint, expected] = await Promise.all([
        takeLiveCheckpoint(transaction, workspaceId, FOLD_VERSION),
        this.projection && read(this.projection.position),
      ]);
      if (!checkpoint || !this.projection?.continues(checkpoint)) this.projection = undefined;
      if (!checkpoint || checkpoint.checkpoint >= checkpoint.head) return 0;
      const events = (this.projection && expected) ?? (await read(checkpoint.checkpoint));
      if (events.length === 0) return 0;
      this.projection ??= new Projection(checkpoint);
      const { projection } = this;
      const failures = await projection.advance(transaction, takeBatch(events));
      const folded = projection.position - checkpoint.checkpoint;
      if (folded === 0) {
        this.complain(
          'warn',
          `The event at position ${projection.position + 1} is from a newer Muster. Upgrade this worker.`,
        );
        return 0;
      }
      this.isBehind = projection.position < checkpoint.head;
      for (const { position, instanceId } of failures) {
        context.log.error(
          { workspaceId, position, instanceId },
          'An event could not be folded, so its agent is degraded',
        );
      }
      this.activeAt = Date.now();
      this.lastComplaint = '';
      return folded;
    });
  }

  private complain(level: 'warn' | 'error', reason: string): void {
    if (reason !== this.lastComplaint)
      this.context.log[level]({ workspaceId: this.workspaceId, reason }, 'Projection is held up');
    this.lastComplaint = reason;
  }
}
