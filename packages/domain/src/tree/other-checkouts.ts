import { amend } from '../state/amend.ts';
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

/** The first release, whose snapshots have no id, gave a laptop whichever name it had that day. */
const isFormerName = ({ repo, snapshot }: Checkout, { path }: Repo): boolean =>
  path !== undefined && repo.path === path && snapshot !== undefined && snapshot.id === undefined;

/** Keeps a checkout's history when its machine first reports under its lasting name. */
export function adoptHost({ state }: Draft, repo: Repo): void {
  if (state.repo && isFormerName(state.repo, repo))
    state.repo = amend(state.repo, { repo: amend(state.repo.repo, { host: repo.host }) });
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

/** Puts `newest` first, in place of what was known of the checkout that has just been seen. */
function renew<Entry extends { repo: Repo }>(seen: Repo, newest?: Entry, known: Entry[] = []): Entry[] | undefined {
  const older = known.filter(({ repo }) => !sameCheckout(repo, seen));
  const entries = (newest ? [newest, ...older] : older).slice(0, MOST_OTHERS);
  return entries.length > 0 ? entries : undefined;
}

/** A change in any checkout is a departure from the baseline, which only one of them holds. */
const departFrom = (checkout: Checkout): Checkout =>
  amend(checkout, { reference: checkout.reference && amend(checkout.reference, { departed: true }) });

/** Stores a checkout. Unless it was only looked at `aside`, it becomes the one in hand. */
export function saveCheckout(draft: Draft, checkout: Checkout, aside: boolean): void {
  const current = draft.state.repo;
  if (!current || sameCheckout(current.repo, checkout.repo)) {
    draft.state.repo = amend(checkout, { others: current?.others, vanishedElsewhere: current?.vanishedElsewhere });
    return;
  }
  const stretch = lastBegun(draft.state.runs.recent)?.stretch?.firstRunId;
  const isChanged = checkout.worked && (!aside || countFiles(checkout, stretch).inProgress > 0);
  const former = isChanged ? departFrom(current) : current;
  const [inHand, filed] = aside ? [former, checkout] : [checkout, former];
  draft.put('checkout', checkoutIdOf(filed.repo), amend(filed, { others: undefined, vanishedElsewhere: undefined }));
  const { repo, vanished, reference } = filed;
  const lost = vanished && { ...vanished, repo, stretch: reference?.firstRunId };
  const stillLost = current.vanishedElsewhere?.filter((each) => each.stretch === stretch);
  draft.state.repo = amend(inHand, {
    others: renew(
      checkout.repo,
      isFormerName(filed, inHand.repo) ? undefined : outline(filed, stretch),
      current.others,
    ),
    vanishedElsewhere: renew(checkout.repo, lost?.stretch === stretch ? lost : undefined, stillLost),
  });
}
