import { setImmediate as yieldToOtherDuties } from 'node:timers/promises';
import { type Database, foldBatch, loadAgents, type Scope, type StoredAgent, type ViewChanges } from '@muster/db';
import { AgentReplay, eraOf, INITIAL_STATE, keysOfState, NO_AGENT, type StoredEvent, tryDecode } from '@muster/domain';
import { renderedAs, unpackCard, unpackPulse } from '@muster/payload';
import type { AgentCache, KnownAgent } from './agent-cache.ts';
import { addAgentRows, noRows } from './agent-rows.ts';

/**
 * A part is folded, rendered and written before the next. It is small, so that what it makes is garbage before the
 * collector would copy it.
 */
export const PART_EVENTS = 1000;
const PART_AGENTS = 100;
/** Rendering more than this without a pause would hold up the worker's other duties. */
const AGENTS_A_SLICE = 10;

/** Gathers the agents' lists of events into parts. Only a part of one agent exceeds `PART_EVENTS`. */
export function inParts<Event>(agents: Event[][]): Event[][][] {
  const parts: Event[][][] = [];
  let events = 0;
  for (const own of agents) {
    const last = parts.at(-1);
    events += own.length;
    if (last && last.length < PART_AGENTS && events <= PART_EVENTS) last.push(own);
    else {
      parts.push([own]);
      events = own.length;
    }
  }
  return parts;
}

/** A list of events for each agent. */
export function byAgent(events: StoredEvent[]): StoredEvent[][] {
  const groups = new Map<string, StoredEvent[]>();
  for (const event of events) if (!groups.get(event.instanceId)?.push(event)) groups.set(event.instanceId, [event]);
  groups.delete(NO_AGENT);
  return [...groups.values()];
}

export const noChanges = (): ViewChanges => ({ ...noRows(), eras: new Map(), savedStates: [] });

interface Agent {
  instanceId: string;
  events: StoredEvent[];
  replay: AgentReplay;
  known?: KnownAgent;
}

function unpack(loaded: StoredAgent | undefined): KnownAgent | undefined {
  if (!loaded) return undefined;
  const { state, pulse, card } = loaded;
  return { stored: renderedAs(state, unpackPulse(JSON.parse(pulse)), unpackCard(card)), facts: [] };
}

/** The agents whose lists of events these are, as they are stored. */
export async function agentsOf(
  db: Database,
  scope: Scope,
  part: StoredEvent[][],
  cache?: AgentCache,
): Promise<Agent[]> {
  const agents = part.map((events) => {
    const { instanceId } = events[0] as StoredEvent;
    return { instanceId, events, cached: cache?.get(instanceId) };
  });
  const absent = agents.filter(({ cached }) => !cached).map(({ instanceId }) => instanceId);
  const loaded = await loadAgents(db, scope, absent);
  return agents.map(({ instanceId, events, cached }) => {
    const known = cached ?? unpack(loaded.get(instanceId));
    const replay = new AgentReplay(known?.stored.state);
    for (const [key, fact] of known?.facts ?? []) replay.facts.set(key, fact);
    return { instanceId, events, replay, known };
  });
}

/** Those that any event may read. Most events load and change none, and leave the list that was `kept`. */
function factsToKeep({ state, facts, changedKeys }: AgentReplay, kept?: KnownAgent['facts']): KnownAgent['facts'] {
  if (changedKeys.size === 0 && facts.size === kept?.length) return kept;
  return keysOfState(state)
    .filter((key) => facts.has(key))
    .map((key) => [key, facts.get(key) ?? null]);
}

/** Folds these agents' events, and gives the rows that they change. With a cache, those rows must then be written. */
export async function changesOf(db: Database, scope: Scope, agents: Agent[], cache?: AgentCache): Promise<ViewChanges> {
  const changes = noChanges();
  const batch = agents.map(({ instanceId, replay, events }) => ({ instanceId, replay, events: events.map(tryDecode) }));
  changes.failures = await foldBatch(db, scope, batch);
  for (const { instanceId, replay, known } of agents) {
    const stored = known?.stored;
    const { state } = replay;
    const [began, era] = [eraOf(stored?.state ?? INITIAL_STATE), eraOf(state)];
    changes.eras.set(instanceId, began);
    if (era > began) changes.savedStates.push([instanceId, `${era}`, `${state.core.changedAt}`, JSON.stringify(state)]);
    const rendered = addAgentRows(changes, instanceId, replay, stored);
    cache?.offer(instanceId, { stored: rendered, facts: factsToKeep(replay, known?.facts) });
    if (changes.summaries.length % AGENTS_A_SLICE === 0) await yieldToOtherDuties();
  }
  return changes;
}
