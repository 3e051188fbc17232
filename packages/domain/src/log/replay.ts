import { type AgentState, INITIAL_STATE } from '../state/agent-state.ts';
import { Draft } from '../state/draft.ts';
import { type Fact, FactNotLoaded, factKey, isFiledAt, keysOfState } from '../state/facts.ts';
import { changeTally, openRunOf, runIdOf } from '../state/run.ts';
import { cleanProse } from '../text/clean.ts';
import { settleShares } from '../work/settle-shares.ts';
import { entryOf } from './catalogue.ts';
import { decodeEvent, type LogEvent, type StoredEvent } from './decode.ts';

/**
 * Raise it when the fold or the rendering gives other rows for the same log. Workers leave a generation of another
 * version alone, and rebuild it.
 */
export const FOLD_VERSION = 2;

/** Rows of this version or later still serve, marked stale, during that rebuild. Raise it when their layout changes. */
export const OLDEST_READABLE_FOLD_VERSION = 1;

const ERROR_CHARS = 300;

export interface FoldFailure {
  position: number;
  instanceId: string;
  error: string;
}

/** A decoded event, or the reason why it could not be. */
export type Decoded = LogEvent | FoldFailure;

const failureOf = ({ position, instanceId }: Omit<FoldFailure, 'error'>, error: unknown): FoldFailure => ({
  position,
  instanceId,
  // The message may quote the event.
  error: cleanProse((error as Error).message, ERROR_CHARS),
});

export function tryDecode(stored: StoredEvent): Decoded {
  try {
    return decodeEvent(stored);
  } catch (error) {
    return failureOf(stored, error);
  }
}

/** The event's own fold, then what every event does. */
function fold(draft: Draft, event: LogEvent): void {
  const { fold: foldOwn, contact, progress } = entryOf(event.type);
  foldOwn(draft, event);
  const { core } = draft.state;
  if (contact !== 'none') {
    core.contactAt = event.recordedAt;
    core.catchingUp = undefined;
    core.disconnected = contact === 'ended' || undefined;
    if (core.disconnected) core.disconnectedAt = event.recordedAt;
  }
  changeTally(draft, event, () => ({ lastPosition: event.position }));
  const open = openRunOf(draft, event);
  if (open && progress) open.progressAt = event.recordedAt;
  core.changedAt = event.position;
  core.events = (core.events ?? 0) + 1;
}

/** One agent's state and known facts, carried from event to event. Every projection and replay goes through it. */
export class AgentReplay {
  readonly facts = new Map<string, Fact | null>();
  /** Keys of the facts that changed since the caller last cleared this. */
  readonly changedKeys = new Set<string>();

  state: AgentState;
  private readonly isFromStart: boolean;
  private readonly addedKeys = new Set<string>();

  /** Without a stored state it starts at the agent's first event, and so has every fact. */
  constructor(stored?: AgentState) {
    this.state = stored ?? INITIAL_STATE;
    this.isFromStart = stored === undefined;
  }

  /** Whether a changed fact may have existed when the replay began. If not, its removal need not be written. */
  mayHaveHad(key: string): boolean {
    return !this.isFromStart && !this.addedKeys.has(key);
  }

  /** The facts that these events are expected to read, and that are not loaded. */
  missingKeys(events: Decoded[]): string[] {
    if (this.isFromStart) return [];
    const keys = new Set(keysOfState(this.state));
    for (const event of events) {
      if ('error' in event) continue;
      const runId = runIdOf(event);
      if (runId !== undefined) keys.add(factKey('run', runId));
      for (const key of entryOf(event.type).facts(event.data, this.state)) keys.add(key);
    }
    return [...keys].filter((key) => !this.facts.has(key));
  }

  /**
   * An event that cannot be folded changes nothing but marks the agent degraded, and is returned. One that reads a
   * fact that is not loaded changes nothing at all, and throws `FactNotLoaded`.
   */
  apply(event: Decoded): FoldFailure | undefined {
    if ('error' in event) return this.degrade(event);
    try {
      const draft = new Draft(this.state, this.facts, this.isFromStart);
      fold(draft, event);
      settleShares(draft, this.state, event);
      this.state = draft.state;
      for (const [key, fact] of draft.changedFacts) {
        if (!this.changedKeys.has(key) && (this.facts.get(key) === null || isFiledAt(key, event.position)))
          this.addedKeys.add(key);
        this.facts.set(key, fact);
        this.changedKeys.add(key);
      }
      return undefined;
    } catch (error) {
      if (error instanceof FactNotLoaded) throw error;
      return this.degrade(failureOf(event, error));
    }
  }

  private degrade(failure: FoldFailure): FoldFailure {
    const { core } = this.state;
    this.state = {
      ...this.state,
      core: { ...core, changedAt: failure.position, degradedAt: core.degradedAt ?? failure.position },
    };
    return failure;
  }
}
