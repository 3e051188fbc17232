import type { Activity, ActKind, AgentConfig, MergeAuthority, Warning } from '@muster/domain';
import type { Detail } from './rungs.ts';

export interface WorkItemView {
  key: string;
  title?: string;
  url?: string;
  source?: string;
  since?: string;
  outcome?: string;
}

export interface FileView {
  path: string;
  class: 'inProgress' | 'leftover' | 'unattributed';
  dirtySince: string;
  lastChangedAt: string;
  runId?: string;
  workItem?: string;
  inherited?: true;
}

/** With `error` there are no counts: the tree is unknown. */
export interface RepoView {
  error?: string;
  dirtyFiles?: number;
  inProgress?: number;
  leftover?: number;
  unattributed?: number;
  inherited?: number;
  unpushed?: number;
  dirtySince?: string;
  lastChangedAt?: string;
  observedAt: string;
  name?: string;
  githubRepo?: string;
  branch?: string;
  note?: string;
  previous?: { dirtyFiles: number; observedAt: string };
  files?: FileView[];
  filesOmitted?: number;
}

export interface UsageView {
  inputTokens?: number;
  outputTokens?: number;
  costUsd?: number;
}

export interface RunView {
  runId: string;
  objective?: string;
  startedAt?: string;
  endedAt?: string;
  outcome?: string;
  stopReason?: string;
  summary?: string;
  continues?: string;
  maxIterations?: number;
  usage?: UsageView;
}

export interface ActView {
  kind: ActKind;
  summary: string;
  ok: boolean | null;
  at: string;
  command?: string;
  irreversible?: true;
  violation?: true;
  acknowledged?: true;
}

/** One subordinate. The fields from `runs` on come with the rungs above `summary`. */
export interface StatusEntry {
  instanceId: string;
  name: string;
  activity: Activity;
  reason?: string;
  question?: string;
  until?: string;
  step?: string;
  note?: string;
  canWork: boolean;
  quietMinutes?: number;
  detail: Detail;
  supervisorId?: string;
  workItem?: WorkItemView | null;
  lastWorkItem?: WorkItemView;
  latest?: string;
  lastRun?: { outcome: string; endedAt: string };
  repo?: RepoView | null;
  irreversibleActs?: number;
  lastAct?: { kind: ActKind; ok: boolean | null };
  violations?: number;
  mergeAuthority?: MergeAuthority | 'unset';
  stopRequestedAt?: string;
  buckets?: Record<string, number>;
  runsCount?: number;
  workCount?: number;
  actsCount?: number;
  warnings?: Warning[];
  iteration?: number;
  runs?: RunView[];
  runsOmitted?: number;
  work?: (WorkItemView & { status: string; at: string; detail?: string; runId?: string })[];
  workOmitted?: number;
  acts?: ActView[];
  actsOmitted?: number;
  connectivity?: {
    lastContactAt?: string;
    heartbeatSeconds?: number;
    host?: string;
    engine?: string;
    version?: string;
  };
  config?: AgentConfig;
  /** Totals over all runs, and `run` for the open one. */
  usage?: UsageView & { run?: UsageView };
}

export type Flag = 'irreversibleActs' | 'violations' | 'leftover' | 'warnings';

/** The `content` of `subordinate_status`. With `detail: "line"` each entry is a string. */
export interface StatusReply<Entry = StatusEntry> {
  asOf: string;
  total: number;
  counts: Record<Activity, number>;
  roster: Record<Activity, string[]>;
  coverage: { detailLevel: Detail; detailFor: number; of: number; matched?: number; note: string };
  rosterOmitted?: number;
  flagged: Record<Flag, number>;
  position: number;
  stale?: { eventsBehind: number };
  warnings?: Warning[];
  nextCursor?: string;
  legend: string;
  subordinates: Entry[];
}
