import { type Checkout, checkoutIdOf, type OtherCheckout, type Repo, sameCheckout } from '../state/checkout.ts';
import type { Draft } from '../state/draft.ts';
import { KEPT } from '../state/kept.ts';
import { lastBegun } from '../state/run.ts';
import { countFiles } from './tree-counts.ts';

// The checkout in hand lives in the state. Any other is filed as a fact, and the state keeps an outline of it.

const MOST_OTHERS = 20;

export function findCheckout(draft: Draft, repo: Repo): Checkout {
  const current = draft.state.repo;
  return current && sameCheckout(current.repo, repo)
    ? current
    : (draft.get('checkout', checkoutIdOf(repo)) ?? { repo });
}

/** Nothing, where it holds none of the agent's work. */
function outline(checkout: Checkout, stretch: string | undefined): OtherCheckout | undefined {
  const { repo, snapshot, failure, worked } = checkout;
  const changed = snapshot?.files.filter(({ runId, origin }) => runId !== undefined || origin === 'shared') ?? [];
  if (changed.length === 0 && !(worked && (failure || snapshot?.unpushed))) return undefined;
  return {
    repo,
    branch: snapshot?.branch,
    unpushed: snapshot?.unpushed,
    observedAt: failure?.observedAt ?? snapshot?.observedAt ?? 0,
    error: failure?.error,
    stretch,
    during: countFiles(checkout, stretch),
    after: countFiles(checkout, undefined),
    paths: changed.slice(0, KEPT.files).map(({ path }) => path),
  };
}

/** Stores a checkout. Unless it was only looked at `aside`, it becomes the one in hand. */
export function saveCheckout(draft: Draft, checkout: Checkout, aside: boolean): void {
  const current = draft.state.repo;
  if (!current || sameCheckout(current.repo, checkout.repo)) {
    draft.state.repo = { ...checkout, others: current?.others };
    return;
  }
  const [inHand, filed] = aside ? [current, checkout] : [checkout, current];
  draft.put('checkout', checkoutIdOf(filed.repo), { ...filed, others: undefined });
  const newest = outline(filed, lastBegun(draft.state.runs.recent)?.stretch?.firstRunId);
  const older = current.others?.filter(({ repo }) => !sameCheckout(repo, checkout.repo)) ?? [];
  const others = (newest ? [newest, ...older] : older).slice(0, MOST_OTHERS);
  draft.state.repo = { ...inHand, others: others.length > 0 ? others : undefined };
}
