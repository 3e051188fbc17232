import type { Direction, Settings } from '../input/agent-config.ts';
import { type ActsSection, NO_ACTS } from './acts.ts';
import type { Checkout } from './checkout.ts';
import { type MessageTally, NO_MESSAGES, type OpenRun, type RunsSection, type RunTally, type Usage } from './run.ts';
import type { WorkSection } from './work-item.ts';

export interface Profile {
  name: string;
  supervisorId?: string;
  /** The settings in force. */
  config: Settings;
  /** What they are made of, once the agent has been told of rules from above. */
  own?: Settings;
  inherited?: Inherited;
}

/** All that an agent takes from those above it. It is the same for every direct report of one Lead. */
export interface Inherited {
  defaults: Settings;
  direction: Direction;
}

/** How a Pilot described itself when it last connected. */
interface Connection {
  host?: string;
  engine?: string;
  version?: string;
  /** The repository whose goals it takes from a backlog, where that is not its checkout's. */
  repo?: string;
  actsAsLead?: boolean;
  /** The conversation that holds the seat, where one at a time does. */
  conversationId?: string;
  /** How orders reach it: at once, at its next hook, or not at all. */
  orders?: 'loop' | 'hooks' | 'none';
  /** False where the engine gives no such figure, so that a limit on it cannot hold. */
  reportsCost?: boolean;
  reportsTokens?: boolean;
  /** False where no hook sees its commands before they run. */
  enforcesAuthority?: boolean;
  /** False where a stop can only deny each further tool call. */
  stopEndsTurn?: boolean;
}

/** A goal or prompt that its Pilot has not accepted. Only a goal has a `runId`. */
export interface PendingOrder {
  orderId: string;
  at: number;
  /** The start of its text. */
  text?: string;
  runId?: string;
  workKey?: string;
  /** The run that a prompt follows up, and the only conversation that may be given it. */
  continues?: string;
  conversationId?: string;
  /** As for a run. */
  heldSeat?: boolean;
}

/** What a run asked when it ended `needs_human`, until it is answered. */
export interface OpenQuestion {
  runId: string;
  workId?: string;
  text: string;
}

/** What nearly every event changes. It stays small, because it is rewritten each time. */
export interface Core {
  /** The position of the agent's newest event. */
  changedAt: number;
  /** How many of its events were folded. */
  events?: number;
  /** Server time of the Pilot's newest event. */
  contactAt?: number;
  disconnected?: boolean;
  disconnectedAt?: number;
  closed?: boolean;
  /** Newer events wait on its machine, so the rest of this is out of date. */
  catchingUp?: boolean;
  /** The commands that its conversation left running when its last turn ended. */
  background?: string[];
  /** The first event that could not be folded. */
  degradedAt?: number;
  open?: OpenRun;
  /** Where in the log the newest run began. */
  lastRunPosition?: number;
  /** Server time, unlike a run's `endedAt`. */
  lastRunEndedAt?: number;
  /** Where in the log the newest snapshot of a checkout is. */
  lastSnapshotPosition?: number;
  /** An ended run that its Pilot has started again. Until the next end, events that name no run are late ones of it. */
  reusedRunId?: string;
  pending: PendingOrder[];
  questions?: OpenQuestion[];
  /** What it asked its Lead, until it accepts the prompt `answerId`. */
  asked?: { text: string; at: number; runId?: string; answerId?: string };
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

const ERA_EVENTS = 100;

/** An agent's history is cut into eras. The worker saves its state as each begins, for reads of the past to start from. */
export const eraOf = ({ core }: AgentState): number => Math.floor((core.events ?? 0) / ERA_EVENTS);

/** Every key must be written, so a new field cannot be left out of a copy. */
type Copy<Value> = { [Key in keyof Required<Value>]: Value[Key] };

// These list their fields: every event pays for them, and a spread costs several times as much.
function copyOpenRun(open: OpenRun): Copy<OpenRun> {
  const { runId, progressAt, iteration, step, pause, stopRequestedAt, failing, repeats, tally } = open;
  const { messages, usage, models, lastPosition } = tally;
  const ownTally: Copy<RunTally> = { messages, usage, models, lastPosition };
  return { runId, progressAt, iteration, step, pause, stopRequestedAt, failing, repeats, tally: ownTally };
}

export function copyCore(core: Core): Copy<Core> {
  return {
    changedAt: core.changedAt,
    events: core.events,
    contactAt: core.contactAt,
    disconnected: core.disconnected,
    disconnectedAt: core.disconnectedAt,
    closed: core.closed,
    catchingUp: core.catchingUp,
    background: core.background,
    degradedAt: core.degradedAt,
    open: core.open && copyOpenRun(core.open),
    lastRunPosition: core.lastRunPosition,
    lastRunEndedAt: core.lastRunEndedAt,
    lastSnapshotPosition: core.lastSnapshotPosition,
    reusedRunId: core.reusedRunId,
    pending: core.pending,
    questions: core.questions,
    asked: core.asked,
    messages: core.messages,
    usage: core.usage,
    unplacedUsage: core.unplacedUsage,
  };
}
