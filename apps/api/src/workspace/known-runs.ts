import type { NewEvent } from '@muster/domain';
import { LRUCache } from 'lru-cache';

const MOST_AGENTS = 20_000;
/** The age limit covers a database that is restored under a running server. */
const KEPT_MS = 60_000;

/**
 * The run that each agent last opened, as far as this process has seen. A run opens only once, so the routine progress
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

  noteStored({ instanceId, effects }: NewEvent): void {
    for (const each of effects)
      if (each.effect === 'open' || each.effect === 'start') this.runIds.set(instanceId, each.runId);
  }
}
