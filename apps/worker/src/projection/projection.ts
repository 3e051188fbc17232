import { type Checkpoint, type Database, writeViews } from '@muster/db';
import { EVENT_VERSION, type FoldFailure, type StoredEvent } from '@muster/domain';
import { AgentCache } from './agent-cache.ts';
import { agentsOf, byAgent, changesOf, inParts, noChanges } from './changes.ts';

/**
 * Carries one generation along the log. It keeps the agents that it wrote last in memory, so it holds only while nobody
 * else writes that generation: check `continues` under the checkpoint's lock, and discard it after any failure.
 */
export class Projection {
  private readonly cache = new AgentCache();

  constructor(private stored: Checkpoint) {}

  /** Of the last event written. */
  get position(): number {
    return this.stored.checkpoint;
  }

  continues({ generation, epoch, checkpoint }: Checkpoint): boolean {
    return generation === this.stored.generation && epoch === this.stored.epoch && checkpoint === this.position;
  }

  /**
   * Writes what the next events change, with the checkpoint, and gives those that could not be folded. It stops at an
   * event of a newer version, which only a newer worker may pass.
   */
  async advance(transaction: Database, events: StoredEvent[]): Promise<FoldFailure[]> {
    const { stored, cache } = this;
    const newer = events.findIndex(({ version }) => version > EVENT_VERSION);
    const known = newer < 0 ? events : events.slice(0, newer);
    const failures: FoldFailure[] = [];
    let changes = noChanges();
    for (const [index, part] of inParts(byAgent(known)).entries()) {
      const agents = await agentsOf(transaction, stored, part, cache);
      // Postgres stores one part while the next is folded.
      [changes] = await Promise.all([
        changesOf(transaction, stored, agents, cache),
        index > 0 && writeViews(transaction, stored, changes),
      ]);
      failures.push(...changes.failures);
    }
    const checkpoint = known.at(-1)?.position ?? stored.checkpoint;
    await writeViews(transaction, stored, changes, checkpoint);
    this.stored = { ...stored, checkpoint };
    return failures;
  }
}
