import { setTimeout as sleep, setImmediate as yieldToSockets } from 'node:timers/promises';
import { DatabaseUnavailable } from '@muster/db';
import { Refusal } from '@muster/domain';

export interface GroupPolicy<Item, Result> {
  /** The most weight that may wait. */
  capacity: number;
  weigh(item: Item): number;
  /** How many of the waiting items, from the oldest, go into the next flush. At least one. */
  take(waiting: Item[]): number;
  flush(items: Item[]): Promise<Result[]>;
  /** A pause after each flush, where fewer queries matter more than a quick answer under load. */
  gapMs?: number;
}

interface Waiter<Item, Result> {
  item: Item;
  weight: number;
  resolve(result: Result): void;
  reject(error: unknown): void;
}

export const overloaded = (): Refusal =>
  new Refusal(
    'overloaded',
    'The workspace has too many writes waiting, so nothing was stored. Send it again after Retry-After.',
  );

/** One flush in flight, and none is put off while the queue is idle: what arrives meanwhile is the next batch. */
export class GroupCommit<Item, Result> {
  private readonly waiting: Waiter<Item, Result>[] = [];
  private weight = 0;
  private flushing = false;

  constructor(private readonly policy: GroupPolicy<Item, Result>) {}

  get full(): boolean {
    return this.weight >= this.policy.capacity;
  }

  submit(item: Item): Promise<Result> {
    if (this.full) return Promise.reject(overloaded());
    return new Promise((resolve, reject) => {
      const weight = this.policy.weigh(item);
      this.weight += weight;
      this.waiting.push({ item, weight, resolve, reject });
      if (!this.flushing) void this.drain();
    });
  }

  private async drain(): Promise<void> {
    this.flushing = true;
    while (this.waiting.length > 0) {
      // Requests that have reached their sockets, but have not been read yet, get to share the flush.
      await yieldToSockets();
      const batch = this.waiting.splice(0, this.policy.take(this.waiting.map(({ item }) => item)));
      for (const { weight } of batch) this.weight -= weight;
      await this.settle(batch);
      if (this.policy.gapMs) await sleep(this.policy.gapMs);
    }
    this.flushing = false;
  }

  private async settle(batch: Waiter<Item, Result>[]): Promise<void> {
    try {
      const results = await this.policy.flush(batch.map(({ item }) => item));
      for (const [index, { resolve }] of batch.entries()) resolve(results[index] as Result);
    } catch (error) {
      if (batch.length === 1 || error instanceof DatabaseUnavailable) for (const { reject } of batch) reject(error);
      // The database refused something in the batch. Alone, only the request at fault fails.
      else for (const waiter of batch) await this.settle([waiter]);
    }
  }
}
