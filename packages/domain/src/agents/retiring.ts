import { unacknowledged } from '../state/acts.ts';
import type { AgentState } from '../state/agent-state.ts';
import type { Checkout, TrackedFile } from '../state/checkout.ts';

/** Only a file that is known to be someone else's is not. */
export const mayBeOwnFile = ({ origin, changedBy }: TrackedFile): boolean =>
  origin !== 'found' && !(origin === 'unknown' && changedBy !== undefined);

/** A tree that could not be read may hold anything. */
function mayHoldWork({ snapshot, failure, others }: Checkout): boolean {
  if (failure || others?.length) return true;
  return (
    snapshot !== undefined && (snapshot.files.some(mayBeOwnFile) || snapshot.filesOmitted > 0 || !!snapshot.unpushed)
  );
}

/** Whether closing the agent would take nothing out of its Lead's sight, by its own log. */
export function leavesNothingBehind({ core, acts, repo }: AgentState): boolean {
  const { irreversibleActs, violations } = unacknowledged(acts);
  if (core.open || core.pending.length > 0 || core.questions || core.asked) return false;
  return irreversibleActs + violations === 0 && !acts.lost && !(repo && mayHoldWork(repo));
}
