import { setTimeout as sleep } from 'node:timers/promises';
import { type Database, readWakes } from '@muster/db';

const POLL_MS = 500;
const LEAST_GAP_MS = 20;

/** Stands for every agent, and for the workspace itself. No id holds this character. */
export const ANYONE = '\0';

interface Waiter {
  after: number;
  wake(): void;
}

/**
 * Wakes waits and inbox polls when one of their agents has an event that `wakes`: a run starts, pauses or ends, or an order comes.
 * It follows the log with one query for all of them, so it needs no worker and hears other API processes too.
 */
export class WakeWatch {
  private readonly waiters = new Map<string, Set<Waiter>>();
  /** Every waiter has been woken for the events up to here. */
  private position = Infinity;
  private following = false;
  private nudge = new AbortController();

  constructor(
    private readonly db: Database,
    private readonly workspaceId: number,
  ) {}

  /** Resolves at the first such event of any of these agents after the position, at the timeout, or on abort. */
  next(instanceIds: string[], after: number, timeoutMs: number, signal: AbortSignal): Promise<void> {
    if (signal.aborted) return Promise.resolve();
    return new Promise((resolve) => {
      const wake = (): void => {
        clearTimeout(timer);
        signal.removeEventListener('abort', wake);
        for (const id of instanceIds)
          if (this.waiters.get(id)?.delete(waiter) && this.waiters.get(id)?.size === 0) this.waiters.delete(id);
        resolve();
      };
      const waiter = { after, wake };
      const timer = setTimeout(wake, Math.max(0, timeoutMs));
      signal.addEventListener('abort', wake);
      for (const id of instanceIds) this.waiters.set(id, (this.waiters.get(id) ?? new Set<Waiter>()).add(waiter));
      if (after < this.position) {
        this.position = after;
        this.look();
      }
      if (!this.following) void this.follow();
    });
  }

  /** The log may have grown. */
  look(): void {
    if (this.following) this.nudge.abort();
  }

  private async follow(): Promise<void> {
    this.following = true;
    while (this.waiters.size > 0) {
      this.nudge = new AbortController();
      await this.wakeWaiters();
      await sleep(LEAST_GAP_MS);
      await sleep(POLL_MS, undefined, { signal: this.nudge.signal, ref: false }).catch(() => {});
    }
    this.following = false;
    this.position = Infinity;
  }

  private async wakeWaiters(): Promise<void> {
    const from = this.position;
    // With the database away the waiters wait on, and the next look starts from the same place.
    const wakes = await readWakes(this.db, this.workspaceId, from).catch(() => undefined);
    if (!wakes) return;
    for (const [instanceId, position] of wakes.agents) {
      for (const id of [instanceId, ANYONE])
        for (const waiter of this.waiters.get(id) ?? []) if (position > waiter.after) waiter.wake();
    }
    // A waiter that came meanwhile may have moved the position back.
    if (this.position === from) this.position = wakes.head;
  }
}
