import { setImmediate as yieldToOtherDuties } from 'node:timers/promises';
import {
  type Checkpoint,
  type Database,
  foldBatch,
  loadAgents,
  type PastRows,
  type StoredAgent,
  writeViews,
} from '@muster/db';
import {
  AgentReplay,
  type Decoded,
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

/** Rendering more than this without a pause would hold up the projectors of other workspaces. */
const AGENTS_A_SLICE = 25;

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

  /** Returns how many it folded: it stops at an event of a newer version, which only a newer worker may pass. */
  async fold(db: Database, events: StoredEvent[]): Promise<number> {
    const newer = events.findIndex(({ version }) => version > EVENT_VERSION);
    const known = newer < 0 ? events : events.slice(0, newer);
    const byAgent = new Map<string, Decoded[]>();
    for (const event of known) {
      if (event.instanceId === NO_AGENT) continue;
      if (!byAgent.get(event.instanceId)?.push(tryDecode(event))) byAgent.set(event.instanceId, [tryDecode(event)]);
    }
    await this.takeInHand(db, [...byAgent.keys()]);
    const batch = [...byAgent].map(([instanceId, own]) => ({
      instanceId,
      events: own,
      replay: (this.changed.get(instanceId) as Tracked).replay,
    }));
    this.failures.push(...(await foldBatch(db, this.stored, batch)));
    this.position = known.at(-1)?.position ?? this.position;
    return known.length;
  }

  /** Writes what was folded, with the checkpoint. Returns the events that could not be folded. */
  async write(transaction: Database): Promise<FoldFailure[]> {
    const rows = { ...noRows(), failures: this.failures };
    const past: PastRows = { eras: new Map(), savedStates: [] };
    for (const [instanceId, { replay, stored }] of this.changed) {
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
    this.changed.clear();
    this.failures = [];
    await writeViews(transaction, this.stored, this.position, rows, past);
    this.stored = { ...this.stored, checkpoint: this.position };
    return rows.failures;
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
