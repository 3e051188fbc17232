import type { AgentConfig } from '../input/agent-config.ts';
import type { Warning } from '../refusal.ts';

/**
 * What an event can do to the roster and the inbox, in the transaction that appends it. The SQL function `effect_NAME`
 * applies each, and is handed these arguments. The event's fold must do the same to `core.closed` and `core.pending`.
 */
export interface Effects {
  /** Puts the agent on the roster, or changes its entry. */
  place: { name: string; supervisorId?: string; machine?: string; config: AgentConfig };
  /** Takes the agent off the roster, and its goals and prompts out of its inbox. */
  close: object;
  /** Puts an order in the inbox. */
  issue: { orderId: string; kind: string; by: string; runId?: string; batch?: string; idempotencyKey?: string };
  /** Takes an order, or the goal of a run, out of the inbox. */
  take: { orderId: string } | { runId: string };
  /** Does nothing for a run that was opened or ended before. Otherwise it reopens the agent and takes the run's goal. */
  open: { runId: string };
  /** Opens a run, and reopens the agent in any case. It warns the sender where the run was started before. */
  start: { runId: string };
  /** Takes the run's goal, and keeps later progress from opening the run. */
  end: { runId: string };
  /** Forgets the open run, so that a start or progress opens it again. */
  abandon: { runId: string };
  /** Closes the agent so that any contact reopens it, or reopens it. */
  retire: { retired: boolean };
  /** Makes this event the agent's direction for its team. */
  direct: object;
  /** Notes that this event holds the rules that the agent was last told. */
  inherit: object;
  /** Puts a goal in the agent's backlog: held if it needs other items, else ready. */
  enqueue: {
    runId: string;
    queue: string;
    notFor?: string;
    key?: string;
    needs: string[];
    afterLanded: boolean;
    since?: number;
    batch?: string;
    idempotencyKey?: string;
  };
  /** Changes the state of a goal that waits in a backlog. */
  advance: { runId: string; state: 'ready' | 'given' | 'withdrawn' };
}

export type EffectName = keyof Effects;
export type Effect = { [Name in EffectName]: { effect: Name } & Effects[Name] }[EffectName];

/** By the code that an effect's SQL function returns. */
const WARNINGS: Record<string, string> = {
  run_id_reused: 'runId was started before, so this start opens no run; give each run an id of its own.',
};

export const effectWarning = (code: string, index: number): Warning => ({
  code,
  message: `Event ${index}: ${WARNINGS[code] ?? code}`,
});
