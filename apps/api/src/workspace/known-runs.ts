import type { NewEvent } from '@muster/domain';
import { LRUCache } from 'lru-cache';

const MOST_AGENTS = 20_000;
/** Shorter than the least stall window, after which another process may abandon the run. */
const KEPT_MS = 900;

/**
 * The run that each agent last opened, as far as this process has seen. Unless it is abandoned, a run opens only once, so the routine progress
 * of a known one can be appended without its `open` effect, which would cost Postgres a lookup and do nothing.
 */
export class KnownRuns {
  private readonly runIds = new LRUCache<string, string>({
    maxSize: MOST_AGENTS,
    sizeCalculation: () => 1,
    ttl: KEPT_MS,
  });

  withoutNeedless(event: NewEvent): NewEvent {
    const [effect, another] = event.effects;
    const isNeedless = effect?.effect === 'open' && !another && effect.runId === this.runIds.get(event.instanceId);
    return isNeedless ? { ...event, effects: [] } : event;
  }

  forget(instanceId: string): void {
    this.runIds.delete(instanceId);
  }

  noteStored({ instanceId, effects }: NewEvent): void {
    for (const each of effects)
      if (each.effect === 'open' || each.effect === 'start') this.runIds.set(instanceId, each.runId);
  }
}
