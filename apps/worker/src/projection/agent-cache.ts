import type { AgentReplay } from '@muster/domain';
import type { Rendered } from '@muster/payload';
import { LRUCache } from 'lru-cache';

/** In characters of stored state. A state takes about three times that in memory. */
const CACHE_SIZE = 20 * 1024 * 1024;
/** What an agent costs before it has any history. */
const LEAST_SIZE = 2000;
const IDLE_MS = 60_000;

export interface Tracked {
  replay: AgentReplay;
  /** What its rows hold. */
  stored?: Rendered;
}

/** The rich rungs say nearly what the state holds, and a file takes about this much beside them. */
function sizeOf({ stored }: Tracked): number {
  const text = stored?.card.notes.sizes.reduce((total, rungs) => total + (rungs.at(-1) ?? 0), 0) ?? 0;
  const files = (stored?.state.repo?.snapshot?.files.length ?? 0) + (stored?.state.repo?.reference?.files.length ?? 0);
  return LEAST_SIZE + text + files * 200;
}

/**
 * The agents that a projection need not load again. When it is full, a newcomer replaces only an idle agent: a fleet
 * that reports in rotation would otherwise push each agent out just before its next event.
 */
export class AgentCache {
  private readonly agents = new LRUCache<string, { tracked: Tracked; writtenAt: number }>({
    maxSize: CACHE_SIZE,
    sizeCalculation: ({ tracked }) => sizeOf(tracked),
  });

  get(instanceId: string): Tracked | undefined {
    return this.agents.get(instanceId)?.tracked;
  }

  offer(instanceId: string, tracked: Tracked): void {
    const fits = this.agents.has(instanceId) || this.agents.calculatedSize + sizeOf(tracked) <= CACHE_SIZE;
    if (fits || this.holdsIdleAgent()) this.agents.set(instanceId, { tracked, writtenAt: Date.now() });
  }

  private holdsIdleAgent(): boolean {
    const [oldest = ''] = this.agents.rkeys();
    return Date.now() - (this.agents.peek(oldest)?.writtenAt ?? 0) > IDLE_MS;
  }
}
