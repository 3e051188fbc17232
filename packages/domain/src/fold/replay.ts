import { decodeEvent, type LogEvent, type StoredEvent } from '../events/decode.ts';
import { cleanProse } from '../text/clean.ts';
import { type Fact, keysOf, keysOfFact, keysOfState } from './facts.ts';
import { fold } from './fold.ts';
import { type AgentState, INITIAL_STATE } from './state.ts';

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

/** One agent's state and known facts, carried from event to event. Every projection and replay goes through it. */
export class AgentReplay {
  readonly facts = new Map<string, Fact | null>();
  /** Keys of the facts that changed since the caller last cleared this. */
  readonly changedKeys = new Set<string>();

  constructor(public state: AgentState = INITIAL_STATE) {}

  /** The facts to load before these events are applied; ask again until none is left. A replay from the start needs none. */
  missingKeys(events: Decoded[]): string[] {
    const keys = [...keysOfState(this.state), ...events.flatMap((event) => ('error' in event ? [] : keysOf(event)))];
    const linked = keys.flatMap((key) => keysOfFact(this.facts.get(key)));
    return [...new Set([...keys, ...linked])].filter((key) => !this.facts.has(key));
  }

  /** An event that cannot be folded changes nothing but marks the agent degraded, and is returned. */
  apply(event: Decoded): FoldFailure | undefined {
    if ('error' in event) return this.degrade(event);
    try {
      const { state, changedFacts } = fold(this.state, event, this.facts);
      this.state = state;
      for (const [key, fact] of changedFacts) {
        this.facts.set(key, fact);
        this.changedKeys.add(key);
      }
      return undefined;
    } catch (error) {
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
