import { randomUUID } from 'node:crypto';
import { setImmediate as yieldToOtherDuties } from 'node:timers/promises';
import { type Database, flipGeneration, holdRebuild, lockGeneration, type Rebuild, readEvents } from '@muster/db';
import type { StoredEvent } from '@muster/domain';
import { BulkProjection, charsOf, fillsAWrite } from './bulk-projection.ts';

const READ_EVENTS = 2000;
/** A killed worker's rebuild is taken over after this long. */
const LEASE_SECONDS = 4;
const RENEW_MS = 200;

/** Only a newer worker may pass such an event, so the rebuild waits for one. */
export class NewerEvent extends Error {}

/** One worker's share of a rebuild. It may end at any point: the next goes on from the last write. */
export class Builder {
  private readonly holder = randomUUID();
  private renewedAt = 0;
  private leaseIsLost = false;

  constructor(
    private readonly db: Database,
    private readonly rebuild: Rebuild,
    private readonly stopping?: AbortSignal,
  ) {}

  /** True if it made the generation live. */
  async run(): Promise<boolean> {
    const { db, rebuild, holder } = this;
    if (!(await holdRebuild(db, rebuild, holder, LEASE_SECONDS))) return false;
    try {
      const from = await lockGeneration(db, rebuild.workspaceId, 'building');
      if (from?.generation !== rebuild.generation) return false;
      const projection = new BulkProjection(from);
      // The long write comes first, so that the live projector is held up only for what arrives during it.
      return (await this.catchUp(projection)) && (await this.write(projection)) && (await this.flip(projection));
    } finally {
      await holdRebuild(db, rebuild, holder, 0).catch(() => {});
    }
  }

  private read(db: Database, after: number, upTo?: number): Promise<StoredEvent[]> {
    return readEvents(db, this.rebuild.workspaceId, { after, upTo, limit: READ_EVENTS });
  }

  /** As many events as are folded between two writes, or all that are left. */
  private async gather(after: number): Promise<StoredEvent[]> {
    const events: StoredEvent[] = [];
    for (let chars = 0; !fillsAWrite(events.length, chars); ) {
      const read = await this.read(this.db, events.at(-1)?.position ?? after);
      events.push(...read);
      chars += charsOf(read);
      if ((read.at(-1)?.position ?? Infinity) >= this.rebuild.total && read.length < READ_EVENTS) break;
    }
    return events;
  }

  /** Folds until what is left came in while it folded the last few. */
  private async catchUp(projection: BulkProjection): Promise<boolean> {
    let events = await this.gather(projection.position);
    for (;;) {
      const after = events.at(-1)?.position ?? projection.position;
      const [next, goesOn] = await Promise.all([this.gather(after), this.fold(projection, events)]);
      if (!goesOn) return false;
      const areFew = Math.max(events.length, next.length) < READ_EVENTS;
      if (areFew && (after >= this.rebuild.total || next.length === 0)) return true;
      events = next;
    }
  }

  private async fold(projection: BulkProjection, events: StoredEvent[]): Promise<boolean> {
    const folded = await projection.fold(this.db, events, (count) => this.keepLease(projection.position + count));
    if (folded < events.length) {
      await this.write(projection);
      throw new NewerEvent(
        `The event at position ${projection.position + 1} is from a newer Muster. Upgrade this one.`,
      );
    }
    await this.keepLease(projection.position);
    return !this.stopping?.aborted && !this.leaseIsLost && (!projection.writeIsDue || this.write(projection));
  }

  private async keepLease(done: number): Promise<void> {
    if (Date.now() - this.renewedAt < RENEW_MS) return yieldToOtherDuties();
    this.renewedAt = Date.now();
    this.leaseIsLost ||= !(await holdRebuild(this.db, this.rebuild, this.holder, LEASE_SECONDS, done));
  }

  /** Runs `step` only if the generation is still being built, and nobody else has written it. */
  private whileOurs(projection: BulkProjection, step: (transaction: Database) => Promise<boolean>): Promise<boolean> {
    return this.db.transaction().execute(async (transaction) => {
      const building = await lockGeneration(transaction, this.rebuild.workspaceId, 'building');
      return building !== undefined && projection.continues(building) && step(transaction);
    });
  }

  private write(projection: BulkProjection): Promise<boolean> {
    return this.whileOurs(projection, async (transaction) => {
      // Renewing first locks the lease too, so it cannot be taken during a long write.
      const renew = (): Promise<boolean> =>
        holdRebuild(transaction, this.rebuild, this.holder, LEASE_SECONDS, projection.position);
      if (!(await renew())) return false;
      await projection.write(transaction);
      return renew();
    });
  }

  /** With the live projector locked out, the new rows reach its position, so no reader ever sees the log go back. */
  private flip(projection: BulkProjection): Promise<boolean> {
    return this.whileOurs(projection, async (transaction) => {
      const served = (await lockGeneration(transaction, this.rebuild.workspaceId, 'live'))?.checkpoint ?? 0;
      while (projection.position < served) {
        const events = await this.read(transaction, projection.position, served);
        // A live checkpoint past the log's end is damage, which the flip mends.
        if (events.length === 0) break;
        if ((await projection.fold(transaction, events)) < events.length) return false;
      }
      await flipGeneration(transaction, this.rebuild, projection.position);
      await projection.write(transaction);
      return true;
    });
  }
}
