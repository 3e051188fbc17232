import type { Checkout } from './checkout.ts';

export const WORK_OUTCOMES = ['done', 'failed', 'blocked', 'needs_human', 'cancelled'] as const;
export const WORK_SOURCES = ['declared', 'prompt', 'branch', 'command'] as const;
export const WORK_STATUSES = ['queued', 'running', 'unfinished', ...WORK_OUTCOMES] as const;
export type WorkStatus = (typeof WORK_STATUSES)[number];

export interface WorkItemRef {
  key: string;
  title?: string;
  url?: string;
}

export interface ReportedItem extends WorkItemRef {
  repo?: string;
  source?: (typeof WORK_SOURCES)[number];
}

/** An item is a repository and a key. A tracker's key, such as `ENG-7`, has no repository. */
export interface WorkItem extends ReportedItem {
  status: WorkStatus;
  /** When it reached that status. */
  at: number;
  since?: number;
  /** Where in the log it was last started. Passing to a run that continues another is no start. */
  startPosition?: number;
  runId?: string;
  detail?: string;
}

export interface WorkSection {
  current?: WorkItem;
  last?: WorkItem;
  /** By latest change, newest first. */
  recent: WorkItem[];
  count: number;
  buckets: Partial<Record<WorkStatus, number>>;
  /**
   * Items that named no repository and came before their run's first snapshot, which may yet show another checkout.
   * `replaced` is what the item's fact held until then.
   */
  unconfirmed?: { id: string; reported: ReportedItem; replaced?: WorkItem }[];
}

const ISSUE_URL = /^https?:\/\/[^/]+\/([^/]{1,100}\/[^/]{1,100})\/(?:-\/)?(?:issues|pull|merge_requests)\//;
const QUALIFIED_KEY = /^([^\s#]+\/[^\s#]+)(#\d+)$/;
const TRACKER_KEY = /^[A-Z][A-Z\d]+-\d+$/;

export const isTrackerKey = (key: string): boolean => TRACKER_KEY.test(key);

/** `acme/shop#12` and `#12` are one key in acme/shop. */
export const bareKey = (key: string): string => (key.includes('/') && QUALIFIED_KEY.exec(key)?.[2]) || key;

export const repoNameOf = (checkout: Pick<Checkout, 'repo'> | null): string | undefined =>
  checkout?.repo.githubRepo ?? checkout?.repo.fullName ?? checkout?.repo.name;

/** The repository that a report itself names, in its key, its `repo` or its URL. */
export function namedRepo({ key, repo, url }: ReportedItem): string | undefined {
  return isTrackerKey(key) ? undefined : (QUALIFIED_KEY.exec(key)?.[1] ?? repo ?? ISSUE_URL.exec(url ?? '')?.[1]);
}

/** The repository that a report names, else the checkout's. */
export function repoOfItem(item: ReportedItem, checkout: Checkout | null): string | undefined {
  return isTrackerKey(item.key) ? undefined : (namedRepo(item) ?? repoNameOf(checkout));
}

/** Such as `#12@acme/shop` or `ENG-7@`. It is the same for every agent, and a prefix finds a key in any repository. */
export const itemIdOf = ({ key, repo }: Pick<ReportedItem, 'key' | 'repo'>): string =>
  `${bareKey(key)}@${repo?.toLowerCase() ?? ''}`;
