import { type ActsSection, NO_ACTS } from '../acts/fold-acts.ts';
import type { Connection, Profile } from '../agents/fold-agent.ts';
import { type MessageTally, NO_MESSAGES } from '../messages/fold-messages.ts';
import type { PendingOrder } from '../orders/fold-orders.ts';
import type { OpenRun, RunsSection, Usage } from '../runs/run.ts';
import type { Checkout } from '../tree/checkout.ts';
import type { WorkSection } from '../work/fold-work.ts';

/** What nearly every event changes. It stays small, because it is rewritten each time. */
export interface Core {
  /** The position of the agent's newest event. */
  changedAt: number;
  /** Server time of the Pilot's newest event. */
  contactAt?: number;
  disconnected?: boolean;
  disconnectedAt?: number;
  closed?: boolean;
  /** The first event that could not be folded. */
  degradedAt?: number;
  open?: OpenRun;
  /** Where in the log the newest run began. */
  lastRunPosition?: number;
  /** Server time, unlike a run's `endedAt`. */
  lastRunEndedAt?: number;
  pending: PendingOrder[];
  messages: MessageTally;
  /** Over all runs. */
  usage: Usage;
  /** The newest totals that fit no known run: they named none while none was open, or one that has yet to start. */
  unplacedUsage?: { runId?: string; usage: Usage }[];
}

/** Each section is stored in a row of its own, and rewritten only when its object is replaced. */
export interface Sections {
  runs: RunsSection;
  work: WorkSection;
  acts: ActsSection;
  repo: Checkout | null;
  config: Profile | null;
  connectivity: Connection;
}

export interface AgentState extends Sections {
  core: Core;
}

export const SECTIONS = [
  'work',
  'runs',
  'repo',
  'acts',
  'config',
  'connectivity',
] as const satisfies (keyof Sections)[];
export type Section = (typeof SECTIONS)[number];

export const INITIAL_STATE: AgentState = {
  core: { changedAt: 0, pending: [], messages: NO_MESSAGES, usage: {} },
  work: { recent: [], count: 0, buckets: {} },
  runs: { recent: [], count: 0 },
  repo: null,
  acts: NO_ACTS,
  config: null,
  connectivity: {},
};
