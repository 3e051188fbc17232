import type { Act } from '@muster/domain';
import type { FileView, StatusEntry, Warning } from '@muster/payload';

/** What the board's routes take and answer. The page imports these types, and nothing else of the server. */
export interface Views {
  fleet: { query: object; reply: FleetReply };
  found: { query: { q?: string }; reply: FoundReply };
  agent: { query: { instanceId: string; events?: number }; reply: AgentReply };
  history: { query: HistoryQuery; reply: HistoryReply };
  entry: { query: { position: number }; reply: HistoryEntry };
  lead: { query: { instanceId: string; maxBytes?: number }; reply: LeadReply };
  moment: { query: { asOf: string }; reply: Dated };
}

export type ViewName = keyof Views;

/** One view that a stream follows. With the `version` that the page holds, it goes on from there. */
export interface Watch {
  name: ViewName;
  query: object;
  version?: string;
}

export interface Failure {
  code: string;
  detail: string;
  field?: string;
  /** Asking again would give the same. */
  final: boolean;
}

/** A message of the stream, about the watch at that index. A patch is RFC 6902, against the message before. */
export type Change = { watch: number } & (
  | { version: string; whole: unknown }
  | { version: string; patch: unknown[] }
  | { failure: Failure }
);

/** A list under keys that never move, so that a change to one member is a small patch. */
export type Keyed<Member> = Record<number, Member>;

export interface Dated {
  asOf: string;
  position: number;
  stale?: { eventsBehind: number };
}

/** `name` carries the id where two agents share a name. */
export interface FleetAgent extends StatusEntry {
  /** The position of its registration. */
  seq: number;
  closed?: true;
  /** Its question has an answer that it has not acted on yet. */
  answered?: true;
  violationKinds?: string[];
}

export interface ClosedTotals {
  count: number;
  costUsd: number;
  /** How many of them have a known cost. */
  costed: number;
}

export interface FleetReply extends Dated {
  /** When the log begins. */
  since: string;
  /** By `seq`: every open agent, and each closed one whose acts await acknowledgement. */
  agents: Keyed<FleetAgent>;
  /** Of every closed agent. The past has none. */
  closed?: ClosedTotals;
}

export interface FoundReply {
  /** The `seq` of each open agent that matches. */
  open: number[];
  /** By `seq`: the closed agents that match, or the last to report of them. */
  closed: Keyed<FleetAgent>;
  closedOmitted: number;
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

/** Each lane is keyed by the position at which a mark begins. */
export interface Timeline {
  runs: Keyed<Span>;
  items: Keyed<Span>;
  pauses: Keyed<Span>;
  acts: Keyed<TimelineAct>;
  /** Set where the agent has older events: how many of the newest were drawn, and the time of the first. */
  cut?: { events: number; at: number; canGrow: boolean };
}

export interface Question {
  /** The server's time of asking, which tells one question from the next. */
  askedAt: number;
  runId?: string;
  text: string;
}

export interface OrderView {
  orderId: string;
  kind: 'goal' | 'prompt' | 'stop';
  state: 'sent' | 'received' | 'withdrawn' | 'dropped';
  sentAt: number;
  settledAt?: number;
  /** The Lead that gave it; absent for the owner. */
  by?: string;
  /** A prompt's text, a goal's objective, or the objective of the run that a stop is for. */
  text: string;
  runId?: string;
  workItem?: string;
  /** The question that was open when a prompt was sent. */
  answers?: Question;
}

export interface AgentReply extends Dated {
  agent: FleetAgent;
  supervisorName?: string;
  subordinates: number;
  files: DirtyFile[];
  /** `text` is null once pruned. `outdated` means that a later run has begun. */
  answer?: { at: string; text: string | null; runId?: string; objective?: string; outdated: boolean };
  timeline: Timeline;
  /** The oldest acts that await acknowledgement, and how many newer ones are left out. */
  pendingActs: TimelineAct[];
  pendingOmitted: number;
  question?: Question;
  /** By position: each order that waits, and the newest of the others. */
  orders: Keyed<OrderView>;
  /** Why the orders that wait may not arrive. */
  delivery?: Warning[];
}

/** What the owner may ask of an agent. Sending a `key` again makes no second order. */
export type OwnerOrder = { instanceId: string } & (
  | { action: 'prompt'; key: string; text: string; askedAt?: number }
  | { action: 'goal'; key: string; text: string; item?: string }
  | { action: 'stop'; runId: string }
  | { action: 'withdraw'; orderId: string }
  | { action: 'acknowledge'; upTo: number }
);

export interface LeadReply extends Partial<Dated> {
  success: boolean;
  content: string;
  budget: number;
  least: number;
  ceiling: number;
}

export interface HistoryQuery {
  instanceId: string;
  query?: string;
  before?: number;
  /** Asks for every entry from this position on, in place of one page. */
  from?: number;
}

export interface HistoryEntry {
  position: number;
  at: number;
  type: string;
  runId?: string;
  /** What happened, as a sentence. */
  summary: string;
  /** The agent's or the Lead's own words. */
  text?: string;
  /** The view `entry` has the whole text. */
  cut?: true;
}

export interface HistoryReply {
  /** By position. */
  entries: Keyed<HistoryEntry>;
  nextBefore?: number;
}
