import type { Act } from './acts.ts';
import type { Repo } from './checkout.ts';
import type { Usage } from './run.ts';
import type { ModelTokens } from './usage.ts';
import type { WorkItem, WorkStatus } from './work-item.ts';

/** From the least advanced to the most, then the two that say nothing of how far the work has come. */
export const DELIVERIES = ['uncommitted', 'committed', 'pushed', 'pr_open', 'landed', 'none', 'unknown'] as const;
export type Delivery = (typeof DELIVERIES)[number];

export interface PullRequest {
  number?: number;
  url?: string;
  state: 'open' | 'merged' | 'closed';
  checks?: 'passing' | 'failing' | 'pending';
  observedAt: number;
}

/** An item's commits on one branch of one checkout. */
export interface BranchWork {
  /** Absent until a snapshot shows where an act made them. */
  checkoutId?: string;
  branch?: string;
  /** The newest of them, where a snapshot showed it. */
  head?: string;
  stage: 'committed' | 'pushed' | 'landed' | 'unknown';
  reason?: string;
  /** A snapshot showed the commit, and no act has told of it yet. */
  untold?: boolean;
  commits?: { id: string; subject: string }[];
  pr?: PullRequest;
  observedAt: number;
}

/** A checkout that holds or held some of an item's work. */
export interface WorkPlace {
  checkoutId: string;
  repo: Repo;
  branch?: string;
  /** The paths that were changed for the item and are not committed. */
  dirty: string[];
  gone?: boolean;
  observedAt: number;
}

interface Check {
  command: string;
  ok?: boolean;
  at: number;
  outdated?: boolean;
}

/** What one agent has done on one item. A reader adds up the shares of its team. */
export interface Share {
  /** Absent in the share that holds what a run does before it names an item. */
  item?: WorkItem;
  /** The newest few, newest first, as in every list here. */
  runIds: string[];
  runsCount: number;
  usage: Usage;
  models?: ModelTokens[];
  /** The runs whose cost is an estimate, and those with tokens that have no price. */
  estimatedRuns: string[];
  unpricedRuns: string[];
  /** Its checkout could be read while it was in hand, so no work found means none done. */
  watched?: boolean;
  places: WorkPlace[];
  branches: BranchWork[];
  /** Where HEAD went with no work to show for it. That was a pull, unless a push comes to light. */
  movedTo?: Pick<BranchWork, 'checkoutId' | 'branch' | 'head'>;
  /** The first files that were changed for it. */
  files: string[];
  moreFiles?: boolean;
  editedAt?: number;
  acts: Act[];
  actsCount: number;
  questions: { question: string; at: number }[];
  lastCheck?: Check;
  updatedAt: number;
  listing?: Listing;
}

/** How far one part of an item's work has come. */
export interface Part {
  delivery: Delivery;
  branch?: string;
  pr?: number;
  /** Files were changed, and none is dirty or was seen to be committed. A stash looks no different from an undone edit. */
  vanished?: boolean;
}

/**
 * The little of a share that counting and filtering need. It is filed under the position at which it last changed, so
 * that a reader can ask what has changed since it last looked.
 */
export interface Listing {
  id: string;
  key: string;
  repo?: string;
  position: number;
  state: WorkStatus;
  stateAt: number;
  statePosition: number;
  /** Its run went to another agent, whose report therefore stands, though this one may be later. */
  handedOver?: true;
  parts: Part[];
  partsAt: number;
  partsPosition: number;
}

/** Stands for the listing of an item that turned out to be another repository's. */
export interface Delisting {
  id: string;
  position: number;
  removed: true;
}

/** The items whose work in one checkout has not landed, or whose pull request was last seen open, newest first. A later look finds them by this. */
export interface Unlanded {
  entries: { id: string; branch?: string; stage: BranchWork['stage'] | 'uncommitted' }[];
}

/** What one report added to an agent's cost. A client's own figure may correct an estimate downward. */
export interface Spending {
  at: number;
  usd?: number;
  estimated?: boolean;
  /** It added tokens that have no price. */
  unpriced?: boolean;
}

/** The id of the share that has no item. No item's id is empty. */
export const UNNAMED = '';

export const deliveryOfBranch = ({ stage, pr }: BranchWork): Delivery =>
  stage === 'pushed' && pr?.state === 'open' ? 'pr_open' : stage;
