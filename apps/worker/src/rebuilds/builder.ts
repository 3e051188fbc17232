import { randomUUID } from 'node:crypto';
import { setImmediate as yieldToOtherDuties } from 'node:timers/promises';
import { type Database, flipGeneration, holdRebuild, lockGeneration, type Rebuild, readEvents } from '@muster/db';
import type { StoredEvent } from '@muster/domain';
import { BulkProjection } from './bulk-projection.ts';

const READ_EVENTS = 2000;
/** The live projector waits while a slice is folded. */
const SLICE_EVENTS = 500;
/** A killed worker's rebuild is taken over after this long. */
const LEASE_SECONDS = 4;
const RENEW_MS = 200;

/** Only a newer worker may pass such an event, so the rebuild waits for one. */
export class NewerEvent extends Error {}

/** One worker's share of a rebuild. It may end at any point: the next goes on from the last write. */
export class Builder {
  private readonly holder = randomUUID();
  private renewedAt = 0;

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

  /** Folds until what is left came in while it folded the last batch. */
  private async catchUp(projection: BulkProjection): Promise<boolean> {
    let events = await this.read(this.db, projection.position);
    for (let last = events.at(-1); last; last = events.at(-1)) {
      const [next, goesOn] = await Promise.all([this.read(this.db, last.position), this.fold(projection, events)]);
      if (!goesOn || (projection.writeIsDue && !(await this.write(projection)))) return false;
      if (last.position >= this.rebuild.total && next.length < READ_EVENTS) break;
      events = next;
    }
    return true;
  }

  private async fold(projection: BulkProjection, events: StoredEvent[]): Promise<boolean> {
    for (let start = 0; start < events.length; ) {
      const slice = events.slice(start, start + SLICE_EVENTS);
      if ((await projection.fold(this.db, slice)) < slice.length) {
        await this.write(projection);
        throw new NewerEvent(
          `The event at position ${projection.position + 1} is from a newer Muster. Upgrade this one.`,
        );
      }
      start += slice.length;
      await yieldToOtherDuties();
    }
    if (this.stopping?.aborted) return false;
    if (Date.now() - this.renewedAt < RENEW_MS) return true;
    this.renewedAt = Date.now();
    return holdRebuild(this.db, this.rebuild, this.holder, LEASE_SECONDS, projection.position);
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
