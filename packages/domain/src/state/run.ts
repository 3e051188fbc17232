import type { Act } from './acts.ts';
import { amend } from './amend.ts';
import type { Draft, Logged } from './draft.ts';
import type { Repeats } from './repeats.ts';
import type { ModelTokens } from './usage.ts';
import type { WorkItemRef } from './work-item.ts';

export const RUN_OUTCOMES = ['completed', 'failed', 'cancelled', 'needs_human'] as const;
type RunOutcome = (typeof RUN_OUTCOMES)[number] | 'superseded' | 'abandoned';

export const PAUSE_REASONS = ['permission', 'question', 'rate_limit', 'other'] as const;

export interface Usage {
  inputTokens?: number;
  outputTokens?: number;
  costUsd?: number;
  /** The cost is from list prices, and not the client's own figure. */
  costEstimated?: boolean;
  /** Some of the tokens have no price. */
  costIncomplete?: boolean;
}

export interface MessageTally {
  count: number;
  chars: number;
  /** The position of the newest assistant message that says anything. */
  answerAt?: number;
}

export const NO_MESSAGES: MessageTally = { count: 0, chars: 0 };

/** The counters of a run. They live in the core while it is open, and in its fact otherwise. */
export interface RunTally {
  messages: MessageTally;
  usage: Usage;
  models?: ModelTokens[];
  /** Of the newest event that belongs to the run. */
  lastPosition: number;
}

/** Runs that continue one another are one piece of work, with one baseline. */
export interface Stretch {
  firstRunId: string;
  startedAt: number;
}

/** A run as an agent's list of runs shows it. */
export interface RunOutline {
  runId: string;
  objective?: string;
  maxIterations?: number;
  continues?: string;
  mentions?: string[];
  /** It is a goal whose Pilot says when that is met. The end of a conversation's turn says no such thing. */
  judgesGoal?: boolean;
  stretch?: Stretch;
  startedAt?: number;
  endedAt?: number;
  outcome?: RunOutcome;
  stopReason?: string;
  summary?: string;
  /** The goal that carries its work on. */
  reassignedAs?: string;
  usage?: Usage;
}

export interface Run {
  state: 'queued' | 'open' | 'ended';
  outline: RunOutline;
  tally: RunTally;
  firstPosition: number;
  /** Events without a `runId` belong to the run from here up to `endPosition`. */
  startPosition?: number;
  endPosition?: number;
  /** Set for a delegated goal. */
  goal?: { workItem?: WorkItemRef; batch?: string };
  /** The newest run that took up a prompt for this one. */
  continuedAs?: string;
  /** A goal that was called off before the Pilot began it. */
  withdrawnAt?: number;
  /** A stop that was still unanswered when the run was abandoned. */
  stopRequestedAt?: number;
  conversationId?: string;
  /** That conversation had the seat to itself. A Pilot loop, in contrast, keeps several and can resume any. */
  heldSeat?: boolean;
  /** Its `run.started` has come. Progress or its end may come first. */
  hasStart?: boolean;
  /** The key of the last item started in the run, and the id of that item's fact. */
  workKey?: string;
  workId?: string;
  acts?: Act[];
  actsCount?: number;
  /** The first files that the run was seen to change. */
  changedPaths?: string[];
  moreChangedPaths?: boolean;
}

export interface Pause {
  reason: (typeof PAUSE_REASONS)[number];
  question?: string;
  until?: number;
  at: number;
  /** The Lead has sent a prompt since. */
  answered?: boolean;
}

export interface OpenRun {
  runId: string;
  /** Server time. */
  progressAt: number;
  iteration?: number;
  step?: string;
  pause?: Pause;
  stopRequestedAt?: number;
  failing?: { command: string; times: number };
  repeats?: Repeats;
  tally: RunTally;
}

export interface RunsSection {
  /** Newest first. The open run, if there is one, leads. */
  recent: RunOutline[];
  count: number;
}

export function newRun(outline: RunOutline, position: number): Run {
  return {
    state: 'queued',
    outline,
    firstPosition: position,
    tally: { messages: NO_MESSAGES, usage: {}, lastPosition: position },
  };
}

export const runIdOf = ({ data }: Logged): string | undefined => (data as { runId?: string }).runId;

/** The newest that began. A run known only by its end did no work that another could continue. */
export const lastBegun = (runs: RunOutline[]): RunOutline | undefined => runs.find(({ stretch }) => stretch);

/** The run that an event belongs to: the one it names, else the one open at its position. */
export const ownerOf = (draft: Draft, event: Logged): string | undefined =>
  runIdOf(event) ?? draft.state.core.open?.runId;

/** The open run, if the event belongs to it. */
export function openRunOf(draft: Draft, event: Logged): OpenRun | undefined {
  const { open } = draft.state.core;
  return open && ownerOf(draft, event) === open.runId ? open : undefined;
}

export function changeRun(draft: Draft, runId: string | undefined, change: (run: Run) => Partial<Run>): void {
  const run = runId === undefined ? undefined : draft.get('run', runId);
  if (run) draft.put('run', run.outline.runId, amend(run, change(run)));
}

export function changeTally(draft: Draft, event: Logged, change: (tally: RunTally) => Partial<RunTally>): void {
  const open = openRunOf(draft, event);
  if (open) Object.assign(open.tally, change(open.tally));
  else changeRun(draft, runIdOf(event), ({ tally }) => ({ tally: amend(tally, change(tally)) }));
}

/** Changes a run's outline in its fact and, while it is among the newest, in the list of runs. */
export function changeOutline(draft: Draft, runId: string, change: Partial<RunOutline>): void {
  changeRun(draft, runId, ({ outline }) => ({ outline: amend(outline, change) }));
  const { runs } = draft.state;
  if (!runs.recent.some((run) => run.runId === runId)) return;
  draft.state.runs = amend(runs, {
    recent: runs.recent.map((run) => (run.runId === runId ? amend(run, change) : run)),
  });
}
