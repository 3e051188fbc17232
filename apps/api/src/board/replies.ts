import type { Act, Delivery, Settings, WorkStatus } from '@muster/domain';
import type { BriefItem, FileView, StatusEntry, Wait, Warning, WholeItem } from '@muster/payload';

/** What the board's routes take and answer. The page imports these types, and nothing else of the server. */
export interface Views {
  fleet: { query: object; reply: FleetReply };
  found: { query: { q?: string }; reply: FoundReply };
  agent: { query: { instanceId: string; events?: number }; reply: AgentReply };
  history: { query: HistoryQuery; reply: HistoryReply };
  entry: { query: { position: number }; reply: HistoryEntry };
  lead: { query: { instanceId: string; maxBytes?: number }; reply: LeadReply };
  work: { query: WorkQuery; reply: WorkPageReply };
  item: { query: ItemQuery; reply: ItemReply };
  digest: { query: DigestQuery; reply: DigestPageReply };
  rules: { query: { instanceId: string }; reply: RulesReply };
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

export interface ClosedTotals extends Cost {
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

/** The work that could be handed from an agent to another. `runId` is the first of it. */
export interface Movable {
  runId: string;
  /** The key of its unfinished item, else its run in words. */
  unfinished?: string;
  /** How many goals are in its inbox. */
  goals: number;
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
  /** Those of earlier runs, which other work pushed aside before they had an answer. */
  earlierQuestions: { runId: string; text: string }[];
  movable?: Movable;
  /** By position: each order that waits, and the newest of the others. */
  orders: Keyed<OrderView>;
  /** Why the orders that wait may not arrive. */
  delivery?: Warning[];
}

/** What the owner may ask of an agent. Sending a `key` again makes no second order. */
export type AgentOrder = { instanceId: string } & (
  | { action: 'prompt'; key: string; text: string; askedAt?: number; runId?: string }
  | { action: 'goal'; key: string; text: string; item?: string }
  | { action: 'stop'; runId: string }
  | { action: 'withdraw'; orderId: string }
  | { action: 'acknowledge'; upTo: number }
  | { action: 'handOver'; runId: string; to?: string }
);

/** `after` is the keys of the items to wait for, as a person lists them. */
export type BacklogOrder =
  | { action: 'queue'; key: string; text: string; repo: string; item?: string; after?: string; afterLanded?: boolean }
  | { action: 'unqueue'; runId: string };

export type OwnerOrder = AgentOrder | BacklogOrder;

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

/** `unpushed` is uncommitted or committed. */
export type Stage = 'queued' | 'running' | 'unpushed' | Exclude<Delivery, 'uncommitted' | 'committed'>;

export type Cost = Pick<BriefItem, 'costUsd' | 'costEstimated' | 'costIncomplete'>;

/** A goal that has not begun. One with no `reason` is in the inbox of `for`. */
export interface WaitingGoal extends Partial<Wait> {
  runId: string;
  queuedAt: number;
  /** The name of the one agent that may take it. */
  for?: string;
  /** On its item's page. */
  objective?: string;
}

export interface ItemRow extends Omit<BriefItem, 'agents' | 'agentsOmitted'> {
  id: string;
  stage: Stage;
  /** It is a goal that names no item, and its key is its run's id. */
  unnamed?: true;
  /** It is unfinished because its last run failed. */
  runFailed?: true;
  /** The one whose report decides the item's state comes first. */
  agents: { instanceId: string; name: string; state: WorkStatus }[];
  goals: WaitingGoal[];
}

export interface WorkQuery {
  q?: string;
  /** Lists only this stage. The others are still counted. */
  stage?: string;
  /** Of each stage. */
  rows?: number;
}

export interface WorkPageReply extends Dated {
  /** Of all items, whatever was searched for. */
  total: number;
  /** How many older items the words were not looked for in. */
  unsearched?: number;
  stages: Partial<Record<Stage, { total: number; ids: string[] }>>;
  items: Record<string, ItemRow>;
  repos: string[];
}

export interface ItemQuery {
  key: string;
  repo?: string;
}

export interface ItemReply extends Dated {
  row: ItemRow;
  story: WholeItem;
  /** Set where a checkout shows that its repository is on GitHub. */
  githubRepo?: string;
  /** When it was seen to have landed. */
  landedAt?: number;
  holder?: { instanceId: string; name: string; movable: Movable };
}

export interface DigestQuery {
  since: string;
  /** When each day of the chart begins, in milliseconds and with commas between. Only the browser knows its days. */
  days?: string;
}

export interface Listed<Row> {
  total: number;
  /** The newest of them. */
  rows: Row[];
}

export interface Day extends Cost {
  start: number;
  landed: number;
}

interface DigestAct extends Pick<Act, 'position' | 'at' | 'kind' | 'summary' | 'ok'> {
  instanceId: string;
  name: string;
  violation: boolean;
  acknowledged: boolean;
}

export interface DigestPageReply
  extends Dated,
    Cost,
    Record<'landed' | 'unlanded' | 'failed' | 'handedBack', Listed<ItemRow>> {
  since: number;
  acts: Listed<DigestAct>;
  days: Day[];
}

export interface Rule {
  key: keyof Settings;
  value?: string | number | boolean;
  /** `name` is of the agent that holds the team's default, or gave the direction. */
  source: { kind: 'own' | 'team' | 'direction' | 'default'; name?: string };
}

export interface RulesReply extends Pick<Dated, 'asOf'> {
  /** In force for the agent. */
  settings: Rule[];
  /** In force for a direct report with no settings of its own. */
  team: Rule[];
}
