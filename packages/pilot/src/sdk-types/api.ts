// The published types. They import nothing, so that a user needs no other package to compile against them.

export interface ConnectOptions {
  /** What the Lead calls this agent. By default, the checkout's folder. */
  name?: string;
  /** An agent that is registered already. An agent token needs neither this nor `name`. */
  instanceId?: string;
  /** A folder in the checkout that the agent works on. By default, the current one. */
  cwd?: string;
  /** By default MUSTER_URL and MUSTER_TOKEN, else the server on this machine. */
  url?: string;
  token?: string;
  /** Where events wait while the server is away. By default MUSTER_DATA_DIR, else the platform's data folder. */
  dataDir?: string;
  engine?: string;
  /** Whether you will report these; the Lead is warned of a limit that cannot hold. */
  reportsCost?: boolean;
  reportsTokens?: boolean;
  /** Whether anything denies this agent's commands under `config.enforceAuthority`; the Lead is warned if not. */
  enforcesAuthority?: boolean;
  /** Three missed heartbeats count as lost contact. 20 by default. */
  heartbeatSeconds?: number;
  /** How often an open run looks at the tree by itself. 15 by default. */
  snapshotSeconds?: number;
  /** Told of an absent server and of events that it refused. Prints to stderr by default. */
  onWarning?: (message: string) => void;
}

export interface WorkItem {
  key: string;
  title?: string;
  url?: string;
}

export type RunOutcome = 'completed' | 'failed' | 'cancelled' | 'needs_human';
export type WorkOutcome = 'done' | 'failed' | 'blocked' | 'needs_human' | 'cancelled';

export interface Usage {
  inputTokens?: number;
  outputTokens?: number;
  costUsd?: number;
  /** The same tokens by model. Where `costUsd` is left out, the server estimates it from these. */
  models?: ModelUsage[];
}

/** @public */
export interface ModelUsage {
  model: string;
  /** Includes the tokens that were read from the cache or written to it. */
  inputTokens: number;
  outputTokens: number;
  cacheReadTokens?: number;
  cacheWriteTokens?: number;
  /** The part of `cacheWriteTokens` that is kept for an hour. */
  cacheWrite1hTokens?: number;
  /** Each of these requests had more input tokens than this. Some models charge more for a long request. */
  requestsOver?: number;
}

export interface RunOptions {
  runId?: string;
  workItem?: WorkItem;
  maxIterations?: number;
  /** The id of the run before, whose baseline and unfinished work item this one takes over. */
  continues?: string;
  /** Names the conversation that the run is part of, so that a prompt about this run reaches no other. */
  conversationId?: string;
}

export interface CommandResult {
  /** Leave it out if unknown: no act is then taken as done without git's word. */
  exitCode?: number;
  output?: string;
  /** `Date.now()` before the command ran. */
  startedAt?: number;
  cwd?: string;
}

export interface ActReport {
  kind:
    | 'push'
    | 'push.trunk'
    | 'push.force'
    | 'pr.open'
    | 'pr.merge'
    | 'commit'
    | 'branch.delete'
    | 'file.delete'
    | 'repo.delete'
    | 'reset.hard'
    | 'clean'
    | 'discard'
    | 'release.publish'
    | 'package.publish'
    | 'deploy'
    | 'other';
  summary: string;
  /** True: known done. False: known not done. Null: neither. */
  ok: boolean | null;
  command?: string;
  irreversible?: boolean;
  /** The repository that it touched, such as `acme/shop`. */
  repo?: string;
  /** The branch or tag that a push moved, or a pull request's own branch. */
  ref?: string;
  /** Of a pull request. */
  number?: number;
  url?: string;
}

/** Each call is on disk when it returns and is sent in the background; none waits for the server. */
export interface Run {
  readonly runId: string;
  /** Add it to a child's environment, and its hooks and `muster report` calls belong to this run. */
  readonly env: Record<string, string>;
  progress(note: string, options?: { iteration?: number }): void;
  startWork(item: WorkItem): void;
  queueWork(item: WorkItem): void;
  finishWork(key: string, outcome: WorkOutcome, detail?: string): void;
  pause(
    reason: 'permission' | 'question' | 'rate_limit' | 'other',
    details?: { question?: string; until?: Date },
  ): void;
  resume(): void;
  message(role: 'user' | 'assistant' | 'tool', text: string): void;
  /** Totals for the run so far. */
  usage(totals: Usage): void;
  act(act: ActReport): void;
  /** Records a shell command that has run: as progress, with the acts in it and the tree after it. */
  command(command: string, result?: CommandResult): Promise<void>;
  /** Sends the dirty tree now, if it has changed. */
  snapshot(): Promise<void>;
  /** Takes a last snapshot and ends the run. A second call does nothing. */
  end(outcome?: RunOutcome, details?: { summary?: string; stopReason?: string }): Promise<void>;
}

/** One iteration of a run, as an engine receives it. */
export interface Turn<Memory = unknown> {
  /** The text for the model: the goal or the Lead's prompts, with the standing instructions. */
  prompt: string;
  objective: string;
  workItem?: WorkItem;
  /** Counts from 1. */
  iteration: number;
  cwd: string;
  config: { instructions?: string; mergeAuthority?: 'merge' | 'pr' | 'none'; enforceAuthority?: boolean };
  /** What is left of `maxCostUsd`. */
  budgetUsd?: number;
  /** Fires on a stop, a limit or shutdown. The run ends once the engine has returned. */
  signal: AbortSignal;
  run: Run;
  /** What `remember` last stored in this conversation; nothing at a new goal. */
  memory?: Memory;
  /** Keeps a JSON value, such as a session id, for later turns. It survives a restart. */
  remember(memory: Memory): void;
  /** This turn's totals so far. Past a limit, `signal` fires. */
  usage(totals: Usage): void;
}

export interface TurnResult {
  answer?: string;
  /** By default, what the answer's last line says (`MUSTER: done`), else `completed`. */
  status?: 'completed' | 'done' | 'continue' | 'needs_human' | 'failed';
  reason?: string;
  /** This turn's final totals. */
  usage?: Usage;
}

/** A string is the answer. An exception fails the run. */
export type Engine<Memory = unknown> = (turn: Turn<Memory>) => Promise<TurnResult | string>;

export interface ServeOptions {
  /** Cancels the open run and ends the loop. */
  signal?: AbortSignal;
  /** For a goal that sets none. 10 by default. */
  maxIterations?: number;
  /** Returns after one run. */
  once?: boolean;
  /** Told when a run starts and ends. */
  log?: (line: string) => void;
}

export interface Pilot {
  readonly instanceId: string;
  readonly name: string;
  /** Opens a run and takes its baseline: change no file until this resolves. */
  startRun(objective: string, options?: RunOptions): Promise<Run>;
  /** A run around `work`: completed when it returns (a string is the summary), failed when it throws. */
  run<Result>(objective: string, work: (run: Run) => Promise<Result>, options?: RunOptions): Promise<Result>;
  /** Takes the Lead's goals, prompts and stops, and drives `engine` with them. */
  serve<Memory>(engine: Engine<Memory>, options?: ServeOptions): Promise<void>;
  /** Cancels an open run, signs off and sends what waits. `pending` events stay on disk for the next sender. */
  close(): Promise<{ pending: number }>;
}
