import type { AgentState } from '../fold/state.ts';
import { checkoutIdOf } from '../tree/checkout.ts';
import type { WorkItem } from '../work/fold-work.ts';

/** Bounds what a reader holds for one agent. */
const MOST_CLAIMED_FILES = 500;

const ISSUE_URL = /^https?:\/\/[^/]+\/([^/]+\/[^/]+)\/(?:-\/)?(?:issues|pull|merge_requests)\//;
const FOREIGN_ISSUE = /^([^\s#]+\/[^\s#]+)(#\d+)$/;
const TRACKER_KEY = /^[A-Z][A-Z\d]+-\d+$/;

/** What an agent holds that another could hold too. */
export interface Claims {
  item?: { repo: string; key: string };
  /** Only a checkout with a known path can be told from another. */
  checkout?: { id: string; repo: string; runOpen: boolean; files: string[] };
}

function itemClaim({ key, repo, url }: WorkItem, checkoutRepo: string | undefined): Claims['item'] {
  // `ENG-7` names itself, while `#12` means nothing without a repository.
  if (TRACKER_KEY.test(key)) return { repo: '', key };
  const [, foreignRepo, number] = FOREIGN_ISSUE.exec(key) ?? [];
  const owner = foreignRepo ?? repo ?? ISSUE_URL.exec(url ?? '')?.[1] ?? checkoutRepo;
  if (owner === undefined && /^#?\d+$/.test(key)) return undefined;
  return { repo: owner?.toLowerCase() ?? '', key: number ?? key };
}

export function claimsOf({ core, work, repo: checkout }: AgentState): Claims {
  const repo = checkout ? (checkout.repo.githubRepo ?? checkout.repo.name).toLowerCase() : undefined;
  const item = work.current && itemClaim(work.current, repo);
  if (checkout?.repo.path === undefined || repo === undefined) return { item };
  const dirty = checkout.failure ? [] : (checkout.snapshot?.files ?? []);
  const files = dirty.slice(0, MOST_CLAIMED_FILES).map(({ path }) => path);
  return { item, checkout: { id: checkoutIdOf(checkout.repo), repo, runOpen: core.open !== undefined, files } };
}
