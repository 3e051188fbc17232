import { setImmediate as yieldToOtherDuties } from 'node:timers/promises';
import {
  type Checkpoint,
  type Database,
  foldBatch,
  loadAgents,
  type PastRows,
  type StoredAgent,
  type ViewRows,
  writeViews,
} from '@muster/db';
import {
  AgentReplay,
  EVENT_VERSION,
  eraOf,
  type FoldFailure,
  INITIAL_STATE,
  keysOfState,
  NO_AGENT,
  type StoredEvent,
  tryDecode,
} from '@muster/domain';
import { unpackCard, unpackPulse } from '@muster/payload';
import { AgentCache, type Tracked } from './agent-cache.ts';
import { addAgentRows, noRows } from './agent-rows.ts';

/** Folding or rendering more than this without a pause would hold up the worker's other duties. */
const EVENTS_A_SLICE = 1000;
const AGENTS_A_SLICE = 10;
const AGENTS_A_WRITE = 100;

export type Pause = (eventsFolded: number) => Promise<unknown>;

function byAgent(events: StoredEvent[]): Map<string, StoredEvent[]> {
  const groups = new Map<string, StoredEvent[]>();
  for (const event of events) if (!groups.get(event.instanceId)?.push(event)) groups.set(event.instanceId, [event]);
  groups.delete(NO_AGENT);
  return groups;
}

function track(loaded: StoredAgent | undefined): Tracked {
  if (!loaded) return { replay: new AgentReplay() };
  const { state, pulse, card } = loaded;
  return {
    replay: new AgentReplay(state),
    stored: { state, pulse: unpackPulse(JSON.parse(pulse)), card: unpackCard(card) },
  };
}

/**
 * Folds events into one generation, for the live projector and for a rebuild alike. It keeps the agents that it
 * wrote last in memory, so it holds only while nobody else writes that generation: check `continues` under the
 * checkpoint's lock, and discard it after any failure.
 */
export class Projection {
  private readonly written = new AgentCache();
  private readonly changed = new Map<string, Tracked>();
  private failures: FoldFailure[] = [];
  private stored: Checkpoint;
  /** Of the last event folded, written or not. */
  position: number;

  constructor(from: Checkpoint) {
    this.stored = from;
    this.position = from.checkpoint;
  }

  continues({ generation, epoch, checkpoint }: Checkpoint): boolean {
    return (
      generation === this.stored.generation && epoch === this.stored.epoch && checkpoint === this.stored.checkpoint
    );
  }

  /**
   * Returns how many it folded: it stops at an event of a newer version, which only a newer worker may pass. It folds
   * agent by agent, which takes little more than half the time of folding in the log's order.
   */
  async fold(db: Database, events: StoredEvent[], pause: Pause = yieldToOtherDuties): Promise<number> {
    const newer = events.findIndex(({ version }) => version > EVENT_VERSION);
    const known = newer < 0 ? events : events.slice(0, newer);
    const inOrder = [...byAgent(known).values()].flat();
    for (let start = 0; start < inOrder.length; start += EVENTS_A_SLICE) {
      if (start > 0) await pause(start);
      const slice = byAgent(inOrder.slice(start, start + EVENTS_A_SLICE));
      await this.takeInHand(db, [...slice.keys()]);
      const batch = [...slice].map(([instanceId, own]) => ({
        instanceId,
        events: own.map(tryDecode),
        replay: (this.changed.get(instanceId) as Tracked).replay,
      }));
      this.failures.push(...(await foldBatch(db, this.stored, batch)));
    }
    this.position = known.at(-1)?.position ?? this.position;
    return known.length;
  }

  /** Writes what was folded, with the checkpoint. Returns the events that could not be folded. */
  async write(transaction: Database): Promise<FoldFailure[]> {
    const { failures, stored, position } = this;
    const agents = [...this.changed];
    this.changed.clear();
    this.failures = [];
    let next = await this.render(agents.splice(0, AGENTS_A_WRITE));
    // Postgres stores one part while the next is rendered.
    while (agents.length > 0) {
      const writing = writeViews(transaction, stored, undefined, next.rows, next.past);
      [next] = await Promise.all([this.render(agents.splice(0, AGENTS_A_WRITE)), writing]);
    }
    await writeViews(transaction, stored, position, { ...next.rows, failures }, next.past);
    this.stored = { ...stored, checkpoint: position };
    return failures;
  }

  private async render(agents: [string, Tracked][]): Promise<{ rows: ViewRows; past: PastRows }> {
    const rows = noRows();
    const past: PastRows = { eras: new Map(), savedStates: [] };
    for (const [instanceId, { replay, stored }] of agents) {
      const { state } = replay;
      const [began, era] = [eraOf(stored?.state ?? INITIAL_STATE), eraOf(state)];
      past.eras.set(instanceId, began);
      if (era > began) past.savedStates.push([instanceId, `${era}`, `${state.core.changedAt}`, JSON.stringify(state)]);
      const next = new AgentReplay(state);
      for (const key of keysOfState(state))
        if (replay.facts.has(key)) next.facts.set(key, replay.facts.get(key) ?? null);
      this.written.offer(instanceId, { replay: next, stored: addAgentRows(rows, instanceId, replay, stored) });
      if (rows.summaries.length % AGENTS_A_SLICE === 0) await yieldToOtherDuties();
    }
    return { rows, past };
  }

  private async takeInHand(db: Database, instanceIds: string[]): Promise<void> {
    const absent: string[] = [];
    for (const instanceId of instanceIds) {
      const tracked = this.changed.get(instanceId) ?? this.written.get(instanceId);
      if (tracked) this.changed.set(instanceId, tracked);
      else absent.push(instanceId);
    }
    const loaded = await loadAgents(db, this.stored, absent);
    for (const instanceId of absent) this.changed.set(instanceId, track(loaded.get(instanceId)));
  }
}
