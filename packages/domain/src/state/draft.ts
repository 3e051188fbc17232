import { type AgentState, copyCore } from './agent-state.ts';
import { type Fact, type FactKind, type FactKinds, FactNotLoaded, type Facts, factKey } from './facts.ts';

/** An event as a fold sees it, with times in milliseconds. */
export interface Logged<Data extends object = object> {
  position: number;
  /** When it happened, by the sender. */
  at: number;
  recordedAt: number;
  data: Data;
}

/**
 * The state while one event is folded. Assign to `state`, its `core`, the open run and that run's `tally`. Replace
 * anything else: the state before the event shares it, and must survive a fold that throws.
 */
export class Draft {
  readonly state: AgentState;
  /** `null` for a fact that was removed. */
  readonly changedFacts = new Map<string, Fact | null>();

  /** `complete` says that `facts` are all that the agent has, as in a replay from its first event. */
  constructor(
    before: AgentState,
    private readonly facts: Facts,
    private readonly complete: boolean,
  ) {
    const { core, work, runs, repo, acts, config, connectivity } = before;
    this.state = { core: copyCore(core), work, runs, repo, acts, config, connectivity };
  }

  get<Kind extends FactKind>(kind: Kind, id: string): FactKinds[Kind] | undefined {
    const key = factKey(kind, id);
    return this.read(this.changedFacts.has(key) ? this.changedFacts : this.facts, key) as FactKinds[Kind] | undefined;
  }

  /** The fact as it was before this event. */
  before<Kind extends FactKind>(kind: Kind, id: string): FactKinds[Kind] | undefined {
    return this.read(this.facts, factKey(kind, id)) as FactKinds[Kind] | undefined;
  }

  private read(facts: Facts, key: string): Fact | undefined {
    const fact = facts.get(key);
    if (fact === undefined && !this.complete) throw new FactNotLoaded(key);
    return fact ?? undefined;
  }

  /** The facts of one kind that this event has changed so far, each with its id. */
  changed<Kind extends FactKind>(kind: Kind): [id: string, fact: FactKinds[Kind] | null][] {
    const prefix = factKey(kind, '');
    const found: [string, FactKinds[Kind] | null][] = [];
    for (const [key, fact] of this.changedFacts)
      if (key.startsWith(prefix)) found.push([key.slice(prefix.length), fact as FactKinds[Kind] | null]);
    return found;
  }

  put<Kind extends FactKind>(kind: Kind, id: string, fact: FactKinds[Kind] | null): void {
    this.changedFacts.set(factKey(kind, id), fact);
  }
}
