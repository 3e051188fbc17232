import type { Fact } from '@muster/domain';
import type { Rendered } from '@muster/payload';
import { LRUCache } from 'lru-cache';

/** In characters of stored state. A state takes about three times that in memory. */
const CACHE_SIZE = 20 * 1024 * 1024;
/** What an agent costs before it has any history. */
const LEAST_SIZE = 2000;
const IDLE_MS = 60_000;

/** It is never changed: the collector would keep whatever was put into an old one, even after that is dropped. */
export interface KnownAgent {
  /** What its rows hold. */
  stored: Rendered;
  facts: [key: string, fact: Fact | null][];
}

/** The rich rungs say nearly what the state holds, and a file takes about this much beside them. */
function sizeOf({ stored: { ofSections, state } }: KnownAgent): number {
  const text = ofSections.sizes.reduce((total, rungs) => total + (rungs.at(-1) ?? 0), 0);
  const files = (state.repo?.snapshot?.files.length ?? 0) + (state.repo?.reference?.files.length ?? 0);
  return LEAST_SIZE + text + files * 200;
}

/**
 * The agents that a projection need not load again. When it is full, a newcomer replaces only an idle agent: a fleet
 * that reports in rotation would otherwise push each agent out just before its next event.
 */
export class AgentCache {
  private readonly agents = new LRUCache<string, { agent: KnownAgent; writtenAt: number }>({
    maxSize: CACHE_SIZE,
    sizeCalculation: ({ agent }) => sizeOf(agent),
  });

  get(instanceId: string): KnownAgent | undefined {
    return this.agents.get(instanceId)?.agent;
  }

  offer(instanceId: string, agent: KnownAgent): void {
    const fits = this.agents.has(instanceId) || this.agents.calculatedSize + sizeOf(agent) <= CACHE_SIZE;
    if (fits || this.holdsIdleAgent()) this.agents.set(instanceId, { agent, writtenAt: Date.now() });
  }

  private holdsIdleAgent(): boolean {
    const [oldest = ''] = this.agents.rkeys();
    return Date.now() - (this.agents.peek(oldest)?.writtenAt ?? 0) > IDLE_MS;
  }
}
