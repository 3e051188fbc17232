import type { Act } from '@muster/domain';
import type { FileView, StatusEntry } from '@muster/payload';

/** What the board's routes answer. The page imports these types, and nothing else of the server. */
export interface Dated {
  asOf: string;
  position: number;
  stale?: { eventsBehind: number };
}

export interface FleetReply extends Dated {
  /** When the log begins. */
  since: string;
  /** Every open agent of the workspace, in attention order. */
  agents: StatusEntry[];
}

export interface DirtyFile extends FileView {
  status: string;
  /** Of the run that last changed it. */
  objective?: string;
}

/** Times are milliseconds. A span with no `to` is still going on. */
export interface Span {
  from: number;
  to?: number;
  label: string;
  /** A run's outcome, an item's status or a pause's reason. */
  state: string;
  detail?: string;
}

export interface TimelineAct extends Act {
  /** Irreversible or a violation, and not yet acknowledged. */
  pending: boolean;
}

export interface Timeline {
  runs: Span[];
  items: Span[];
  pauses: Span[];
  acts: TimelineAct[];
  /** Older runs, items, pauses and routine acts that were left out. */
  omitted: number;
}

export interface AgentReply extends Dated {
  agent: StatusEntry;
  closed: boolean;
  supervisorName?: string;
  subordinates: number;
  files: DirtyFile[];
  /** `text` is null once pruned. */
  answer?: { at: string; text: string | null };
  timeline: Timeline;
}

export interface LeadReply extends Partial<Dated> {
  success: boolean;
  content: string;
  budget: number;
  least: number;
  ceiling: number;
}

export interface HistoryReply {
  /** Newest first. */
  entries: { position: number; at: string; type: string; text: string }[];
  nextBefore?: number;
}
