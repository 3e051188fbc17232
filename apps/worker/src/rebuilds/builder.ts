import { randomUUID } from 'node:crypto';
import {
  type Checkpoint,
  claimGeneration,
  type Database,
  flipGeneration,
  holdRebuild,
  inTransaction,
  lockGeneration,
  type Rebuild,
  readEvents,
  readProgress,
  type ViewChanges,
  writeViews,
} from '@muster/db';
import { noChanges } from '../projection/changes.ts';
import { projectRange } from '../projection/project-range.ts';
import { Projection } from '../projection/projection.ts';

/** So many may be left for the flip, which holds up the live projector. */
const FEW_EVENTS = 2000;
/** A killed worker's rebuild is taken over after this long. Every write renews the lease. */
const LEASE_SECONDS = 4;

/** This worker is stopping, or the rebuild has ended or passed to another. */
class Relieved extends Error {}

/** One worker's share of a rebuild. It may end at any point: the next goes on from the last write. */
export class Builder {
  private readonly holder = randomUUID();
  private done = 0;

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
      const from = await claimGeneration(db, rebuild);
      if (from) await this.flip(await this.catchUp(from));
      return from !== undefined;
    } catch (error) {
      if (error instanceof Relieved) return false;
      throw error;
    } finally {
      await holdRebuild(db, rebuild, holder, 0).catch(() => {});
    }
  }

  /** Follows the log's head until little arrives meanwhile, or until that gains no more on it. */
  private async catchUp(from: Checkpoint): Promise<Checkpoint> {
    const bulk = {
      db: this.db,
      scope: from,
      write: (changes: ViewChanges, events: number) => this.write(from, changes, events),
    };
    let { checkpoint } = from;
    for (let behindBefore = Infinity; ; ) {
      const { head } = await readProgress(this.db, from.workspaceId);
      const behind = head - checkpoint;
      while (checkpoint < head) {
        this.done = checkpoint;
        checkpoint = await projectRange(bulk, checkpoint, head);
        await this.write(from, noChanges(), checkpoint - this.done, checkpoint);
      }
      if (behind < FEW_EVENTS || behind >= behindBefore) return { ...from, checkpoint };
      behindBefore = behind;
    }
  }

  /** Runs `step` only if the generation is still being built, and nobody else has claimed it. */
  private whileOurs(claimed: Checkpoint, step: (transaction: Database) => Promise<void>): Promise<void> {
    return inTransaction(this.db, async (transaction) => {
      const building = await lockGeneration(transaction, claimed.workspaceId, 'building');
      if (this.stopping?.aborted || building?.generation !== claimed.generation || building.epoch !== claimed.epoch)
        throw new Relieved();
      await step(transaction);
    });
  }

  private write(claimed: Checkpoint, changes: ViewChanges, events: number, checkpoint?: number): Promise<void> {
    return this.whileOurs(claimed, async (transaction) => {
      await writeViews(transaction, claimed, changes, checkpoint);
      this.done += events;
      if (!(await holdRebuild(transaction, claimed, this.holder, LEASE_SECONDS, this.done))) throw new Relieved();
    });
  }

  /** With the live projector locked out, the new rows reach its position, so no reader ever sees the log go back. */
  private flip(built: Checkpoint): Promise<void> {
    return this.whileOurs(built, async (transaction) => {
      const projection = new Projection(built);
      const upTo = (await lockGeneration(transaction, built.workspaceId, 'live'))?.checkpoint ?? 0;
      while (projection.position < upTo) {
        const after = projection.position;
        const events = await readEvents(transaction, built.workspaceId, { after, upTo, limit: FEW_EVENTS });
        // A live checkpoint past the log's end is damage, which the flip mends.
        if (events.length === 0) break;
        await projection.advance(transaction, events);
        if (projection.position === after) throw new Relieved();
      }
      await flipGeneration(transaction, built, projection.position);
    });
  }
}
