import type { AgentState } from '../state/agent-state.ts';
import { type Checkout, checkoutIdOf } from '../state/checkout.ts';
import { bareKey, repoNameOf, repoOfItem, type WorkItem } from '../state/work-item.ts';

/** Bounds what a reader holds for one agent. */
const MOST_HELD_FILES = 500;

/** What an agent holds that another could hold too. */
export interface Holdings {
  item?: { repo: string; key: string };
  /** Only a checkout with a known path can be told from another. */
  checkout?: { id: string; repo: string; runOpen: boolean; files: string[] };
  /** Its own files in its other checkouts. */
  others?: { id: string; repo: string; files: string[] }[];
}

function heldItem(item: WorkItem, checkout: Checkout | null): Holdings['item'] {
  const repo = repoOfItem(item, checkout);
  // `ENG-7` names itself, while `#12` means nothing without a repository.
  if (repo === undefined && /^#?\d+$/.test(item.key)) return undefined;
  return { repo: repo?.toLowerCase() ?? '', key: bareKey(item.key) };
}

export function holdingsOf({ core, work, repo: checkout }: AgentState): Holdings {
  const repo = repoNameOf(checkout)?.toLowerCase();
  const item = work.current && heldItem(work.current, checkout);
  if (checkout?.repo.path === undefined || repo === undefined) return { item };
  const dirty = checkout.failure ? [] : (checkout.snapshot?.files ?? []);
  const files = dirty.slice(0, MOST_HELD_FILES).map(({ path }) => path);
  const others = checkout.others?.flatMap((other) =>
    other.error === undefined && other.repo.path !== undefined
      ? { id: checkoutIdOf(other.repo), repo: repoNameOf(other)?.toLowerCase() ?? '', files: other.paths }
      : [],
  );
  return { item, others, checkout: { id: checkoutIdOf(checkout.repo), repo, runOpen: core.open !== undefined, files } };
}
