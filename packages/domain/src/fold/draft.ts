import { type Fact, type FactKind, type FactKinds, type Facts, factKey } from './facts.ts';
import type { AgentState } from './state.ts';

/**
 * The state while one event is folded. Assign to `state` and `state.core`, and replace anything deeper:
 * the state before the event shares it, and must survive a fold that throws.
 */
export class Draft {
  readonly state: AgentState;
  readonly changedFacts = new Map<string, Fact>();

  constructor(
    before: AgentState,
    private readonly facts: Facts,
  ) {
    this.state = { ...before, core: { ...before.core } };
  }

  get<Kind extends FactKind>(kind: Kind, id: string): FactKinds[Kind] | undefined {
    const key = factKey(kind, id);
    return (this.changedFacts.get(key) ?? this.facts.get(key) ?? undefined) as FactKinds[Kind] | undefined;
  }

  put<Kind extends FactKind>(kind: Kind, id: string, fact: FactKinds[Kind]): void {
    this.changedFacts.set(factKey(kind, id), fact);
  }
}
