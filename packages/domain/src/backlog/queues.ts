import type { AgentState } from '../state/agent-state.ts';
import { needsHuman } from '../state/questions.ts';
import { bareKey, isTrackerKey, namedRepo, repoNameOf } from '../state/work-item.ts';

/** An item as a Lead names it. Without `repo`, it is a tracker's, or may be in any repository. */
export interface ItemRef {
  key: string;
  repo?: string;
}

/** `12` is `#12`. */
export const typedKey = (typed: string): string => typed.trim().replace(/^(?=\d+$)/, '#');

/** A key that names no repository is in that of its goal. */
export function itemOf(typed: string, goalRepo?: string): ItemRef {
  const key = typedKey(typed);
  return { key: bareKey(key), repo: isTrackerKey(key) ? undefined : (namedRepo({ key }) ?? goalRepo) };
}

/** The names by which a Lead may mean a repository: `acme/shop` and `shop`. */
export function namesOfRepo(repo: string): string[] {
  const whole = repo.toLowerCase();
  return [...new Set([whole, whole.slice(whole.lastIndexOf('/') + 1)])];
}

const answersTo = (repo: string, name: string): boolean => namesOfRepo(repo).includes(name.toLowerCase());

export const mayBeSameItem = (one: ItemRef, other: ItemRef): boolean =>
  one.key === other.key &&
  (!one.repo || !other.repo || answersTo(one.repo, other.repo) || answersTo(other.repo, one.repo));

/** The line that a goal stands in: that of one agent, or of a repository. */
export const queueOf = (goal: { for?: string; repo?: string }): string =>
  goal.for === undefined ? `repo:${goal.repo?.toLowerCase()}` : `agent:${goal.for}`;

/** The repository whose goals an agent can take from a backlog, or empty text. */
export function takesGoalsOf({ connectivity, repo }: AgentState): string {
  if (connectivity.actsAsLead || connectivity.orders === 'none') return '';
  return connectivity.repo ?? repoNameOf(repo) ?? '';
}

/** A goal would bury a question that has had no answer, so an agent that asked one is not free. */
function isFree(state: AgentState): boolean {
  const { core } = state;
  const asks = core.asked !== undefined || needsHuman(state);
  return !core.open && core.pending.length === 0 && !asks && core.degradedAt === undefined;
}

/**
 * The lines from which an agent takes a goal now. Its own is always among them. A conversation also reads its inbox
 * as a person's turn begins, so it counts as free only while it `waits` there.
 */
export function queuesOpenTo(instanceId: string, state: AgentState, waits: boolean): string[] {
  if (state.core.closed) return [];
  const repo = isFree(state) && (waits || state.connectivity.orders !== 'hooks') ? takesGoalsOf(state) : '';
  return [queueOf({ for: instanceId }), ...(repo ? namesOfRepo(repo).map((name) => queueOf({ repo: name })) : [])];
}
