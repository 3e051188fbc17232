import type { OpenRun, RunTally } from '../runs/run.ts';
import { type Fact, type FactKind, type FactKinds, type Facts, factKey } from './facts.ts';
import type { AgentState, Core } from './state.ts';

/** Every key must be written, so a new field cannot be left out of a copy. */
type Copy<Value> = { [Key in keyof Required<Value>]: Value[Key] };

// These spell out their fields: every event pays for them, and a spread costs several times as much.
function copyOpenRun(open: OpenRun): Copy<OpenRun> {
  const { runId, progressAt, iteration, step, pause, stopRequestedAt, failing, tally } = open;
  const ownTally: Copy<RunTally> = { messages: tally.messages, usage: tally.usage, lastPosition: tally.lastPosition };
  return { runId, progressAt, iteration, step, pause, stopRequestedAt, failing, tally: ownTally };
}

function copyCore(core: Core): Copy<Core> {
  return {
    changedAt: core.changedAt,
    contactAt: core.contactAt,
    disconnected: core.disconnected,
    disconnectedAt: core.disconnectedAt,
    closed: core.closed,
    degradedAt: core.degradedAt,
    open: core.open && copyOpenRun(core.open),
    lastRunPosition: core.lastRunPosition,
    lastRunEndedAt: core.lastRunEndedAt,
    pending: core.pending,
    messages: core.messages,
    usage: core.usage,
    unplacedUsage: core.unplacedUsage,
  };
}

/**
 * The state while one event is folded. Assign to `state`, its `core`, the open run and that run's `tally`. Replace
 * anything else: the state before the event shares it, and must survive a fold that throws.
 */
export class Draft {
  readonly state: AgentState;
  readonly changedFacts = new Map<string, Fact>();

  constructor(
    before: AgentState,
    private readonly facts: Facts,
  ) {
    const { core, work, runs, repo, acts, config, connectivity } = before;
    this.state = { core: copyCore(core), work, runs, repo, acts, config, connectivity };
  }

  get<Kind extends FactKind>(kind: Kind, id: string): FactKinds[Kind] | undefined {
    const key = factKey(kind, id);
    return (this.changedFacts.get(key) ?? this.facts.get(key) ?? undefined) as FactKinds[Kind] | undefined;
  }

  put<Kind extends FactKind>(kind: Kind, id: string, fact: FactKinds[Kind]): void {
    this.changedFacts.set(factKey(kind, id), fact);
  }
}
