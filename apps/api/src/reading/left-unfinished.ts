import type { FactRef } from '@muster/db';
import { type AgentListing, type Fact, factKey, type Run, type Share, type TeamItem } from '@muster/domain';

interface Facts {
  readFacts<Found extends Fact>(refs: FactRef[]): Promise<(Found | null)[]>;
}

/** An item is also unfinished between two turns, so only the outcome of its last run tells whether it has failed. */
export async function leftByRuns(
  { readFacts }: Facts,
  listings: AgentListing[],
  outcomes: Run['outline']['outcome'][],
): Promise<Set<AgentListing>> {
  const unfinished = listings.filter(({ state }) => state === 'unfinished');
  const refs = unfinished.map(({ instanceId, id }) => ({ instanceId, key: factKey('share', id) }));
  if (refs.length === 0) return new Set();
  const shares = await readFacts<Share>(refs);
  const runRefs = refs.map((ref, index) => ({ ...ref, key: factKey('run', shares[index]?.item?.runId ?? '') }));
  const runs = await readFacts<Run>(runRefs);
  return new Set(unfinished.filter((_, index) => outcomes.includes(runs[index]?.outline.outcome)));
}

/** Those of these items that are unfinished because their last run failed. */
export async function leftByFailedRuns(facts: Facts, items: TeamItem[]): Promise<Set<TeamItem>> {
  const deciding = items.flatMap(({ listings }) => listings.slice(0, 1));
  const failed = await leftByRuns(facts, deciding, ['failed']);
  return new Set(items.filter(({ listings: [first] }) => first && failed.has(first)));
}
