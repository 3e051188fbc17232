import type { Client, Outcome, Session, Tool } from '../clients/index.ts';

// What really happened in a day. Time is a tick: an index into the day's moments.

export interface Checkout {
  name: string;
  path: string;
  repo: string;
}

/** An agent of the roster. Conversations that begin in its checkout hold it in turn. */
export interface Seat {
  name: string;
  home: Checkout;
  holder: Conversation;
  /** For each checkout, the first and the last tick at which a hook was bound to look at it. */
  looks: Map<Checkout, { first: number; last: number }>;
  visited: Set<Checkout>;
  /** The checkouts that may fairly be shown as its `repo`. */
  places: Set<Checkout>;
  acts: Act[];
  lastItem?: Item;
  /** One of its turns has ended on a question. */
  hasAsked?: boolean;
}

export interface Item {
  key: string;
  /** Where an agent stands in one repository and has changed another, a request may mean either. */
  repos: Set<string>;
}

/** A conversation's turns on one item. */
export interface Stretch {
  began: number;
  item?: Item;
}

export interface Conversation {
  name: string;
  client: Client;
  session: Session;
  /** Where it began. */
  home: Checkout;
  stands: Checkout;
  state: 'idle' | 'working' | 'ended' | 'killed';
  /** The state as of its last hook. A kill, and some interruptions, run none. */
  told: 'idle' | 'working' | 'asking' | 'ended';
  endedOnQuestion?: boolean;
  stretch: Stretch;
  /** Nothing promises that a conversation which resumes still has its item. */
  resumedAt?: number;
  call?: Call;
  /** All that hooks have said to the model. */
  heard: string;
}

export interface Call {
  id: string;
  tool: Tool;
  seat: Seat;
  conversation: Conversation;
  stretch: Stretch;
  target: Checkout;
  /** The target, and where the conversation stands. */
  reach: Checkout[];
  /** `cut` by an interruption or a kill, and then `settled` once a later hook has shown that it is over. */
  state: 'running' | 'finished' | 'cut' | 'settled';
  /** Other conversations' calls that overlapped it. */
  rivals: Call[];
  /** Set while it waits for permission. */
  effect?: () => void;
  outcome?: Outcome;
}

/** One change of one file. */
export interface Change {
  tick: number;
  file: string;
  checkout: Checkout;
  /** The call that made it. There is none where a person made it, or git brought it in. */
  call?: Call;
  byGit?: boolean;
  /** Others' calls that were running as it was made, and from whose work no evidence could tell it. */
  suspects: Call[];
  /** The subject of the commit that took it. */
  commit?: string;
}

export interface DirtyFile {
  content: string;
  untracked: boolean;
  /** Since it was last clean, oldest first. */
  changes: Change[];
}

export type Delivery = 'none' | 'uncommitted' | 'committed' | 'pushed' | 'pr_open' | 'landed';

/** A checkout at one moment. Commits go by their subjects, which are unique and outlast a rebase. */
export interface Tree {
  branch: string;
  dirty: Map<string, DirtyFile>;
  commits: string[];
  /** What this clone's `origin/main` holds, squashed or not. */
  fetched: Set<string>;
}

/** What a repository's remote holds, squashed or not. */
export interface Remote {
  branches: Map<string, string>;
  anywhere: Set<string>;
  onTrunk: Set<string>;
}

export interface Moment {
  /** A checkout that does not exist has none. */
  trees: Map<Checkout, Tree>;
  remotes: Map<string, Remote>;
  open: Set<Stretch>;
}

export interface Act {
  /** Each is a fair name for it. */
  kinds: string[];
  ok: boolean;
  repo: string;
  ref?: string;
  call: Call;
}

export interface Order {
  id?: string;
  /** Its text, which no other order has. */
  text: string;
  seat: Seat;
  conversation: Conversation;
  /** Its conversation has since ended a turn within reach of the server. */
  due?: boolean;
}

export interface Loss {
  tick: number;
  checkout: Checkout;
  file: DirtyFile;
  call?: Call;
}

export const isOpen = ({ told }: Conversation): boolean => told === 'working' || told === 'asking';

/** Whether hooks had the evidence to tell whose change it is. */
export function isEvident({ call }: Change): boolean {
  if (call?.state !== 'finished') return false;
  return call.tool.kind === 'write' || !call.rivals.some((rival) => rival.reach.includes(call.target));
}

/** A checkout's commits whose changes the remote lacks, on any branch or on its trunk. */
export function commitsLacking(
  { trees, remotes }: Moment,
  checkout: Checkout,
  where: 'anywhere' | 'onTrunk',
): string[] {
  const held = remotes.get(checkout.repo)?.[where];
  return (
    trees.get(checkout)?.commits.filter((subject) => subject.split(' ').some((commit) => !held?.has(commit))) ?? []
  );
}
