import { type AgentReplay, type Decoded, type Fact, FactNotLoaded, type FoldFailure } from '@muster/domain';
import type { Database } from '../connection/open-database.ts';
import { readFacts } from './read-facts.ts';
import type { Scope } from './scope.ts';

/** How many events' facts are loaded along with one that was not foreseen. */
const LOOK_AHEAD = 200;

interface Unfolded {
  instanceId: string;
  replay: AgentReplay;
  events: Decoded[];
}

/** Folds until an event reads a fact that is not loaded. Gives the events that are left, and the keys to load for them. */
function foldLoaded(agent: Unfolded, failures: FoldFailure[]): (Unfolded & { keys: string[] })[] {
  const { replay, events } = agent;
  for (const [index, event] of events.entries()) {
    try {
      const failure = replay.apply(event);
      if (failure) failures.push(failure);
    } catch (error) {
      if (!(error instanceof FactNotLoaded)) throw error;
      const left = events.slice(index);
      return [{ ...agent, events: left, keys: [error.key, ...replay.missingKeys(left.slice(0, LOOK_AHEAD))] }];
    }
  }
  return [];
}

/**
 * Folds each agent's events onto its replay, and gives those that could not be folded. One query loads the facts that
 * the events name. A fact whose key follows from an earlier event, as a goal's item does, takes another.
 */
export async function foldBatch(
  db: Database,
  scope: Scope,
  batch: Unfolded[],
  read = readFacts<Fact>,
): Promise<FoldFailure[]> {
  const failures: FoldFailure[] = [];
  let left = batch.map(({ instanceId, replay, events }) => ({
    instanceId,
    replay,
    events,
    keys: replay.missingKeys(events),
  }));
  while (left.length > 0) {
    const refs = left.flatMap(({ instanceId, replay, keys }) => keys.map((key) => ({ instanceId, replay, key })));
    const facts = await read(db, scope, refs);
    for (const [index, { replay, key }] of refs.entries()) replay.facts.set(key, facts[index] ?? null);
    left = left.flatMap((agent) => foldLoaded(agent, failures));
  }
  return failures;
}
