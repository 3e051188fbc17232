import type { AgentState } from '../state/agent-state.ts';
import { amend } from '../state/amend.ts';
import type { Draft, Logged } from '../state/draft.ts';
import { factKey } from '../state/facts.ts';
import { KEPT, keptProse } from '../state/kept.ts';
import { changeRun, lastBegun, ownerOf, runIdOf } from '../state/run.ts';
import {
  bareKey,
  isTrackerKey,
  itemIdOf,
  namedRepo,
  type ReportedItem,
  repoOfItem,
  type WorkItem,
  type WorkSection,
  type WorkStatus,
} from '../state/work-item.ts';

const MOST_UNCONFIRMED = 20;

type Places = Pick<WorkSection, 'current' | 'last'>;

const isSame = (one: ReportedItem | undefined, other: ReportedItem): boolean =>
  one !== undefined && itemIdOf(one) === itemIdOf(other);

/** Changes an item's fact from `before` to `item`, and the lists and counts with it. Without `item`, it removes one. */
function save(draft: Draft, before: WorkItem | undefined, item: WorkItem | undefined, places: Places = {}): void {
  const subject = item ?? before;
  if (!subject) return;
  const { work } = draft.state;
  const buckets = amend(work.buckets);
  if (before) buckets[before.status] = (buckets[before.status] ?? 0) - 1;
  if (item) buckets[item.status] = (buckets[item.status] ?? 0) + 1;
  const others = work.recent.filter((each) => !isSame(each, subject));
  draft.state.work = {
    current: work.current,
    last: isSame(work.last, subject) ? item : work.last,
    recent: (item ? [item, ...others] : others).slice(0, KEPT.work),
    buckets,
    count: work.count + (item ? 1 : 0) - (before ? 1 : 0),
    unconfirmed: work.unconfirmed,
    ...places,
  };
  draft.put('work', itemIdOf(subject), item ?? null);
}

/** The current item is read from the state, so that its fact need not be loaded. */
function find(draft: Draft, item: ReportedItem): WorkItem | undefined {
  const { current } = draft.state.work;
  return isSame(current, item) ? current : draft.get('work', itemIdOf(item));
}

/** A key that names no repository means the item in hand or queued in this run, else that of the checkout. */
function withRepo({ core, work, repo: checkout }: AgentState, reported: ReportedItem): ReportedItem {
  const isMeant = ({ key, status, runId }: WorkItem): boolean =>
    bareKey(key) === reported.key &&
    (!checkout || status === 'running' || (status === 'queued' && runId === core.open?.runId));
  const inHand = work.current ? [work.current, ...work.recent] : work.recent;
  const meant = namedRepo(reported) === undefined ? inHand.find(isMeant) : undefined;
  return amend(reported, { repo: meant ? meant.repo : repoOfItem(reported, checkout) });
}

export const factsOfItem = (reported: ReportedItem, state: AgentState): string[] => {
  const id = itemIdOf(withRepo(state, reported));
  return [factKey('work', id), factKey('share', id)];
};

function described(known: WorkItem | undefined, { key, title, url, repo, source }: ReportedItem): ReportedItem {
  return { key, title: keptProse(title) ?? known?.title, url: url ?? known?.url, repo, source: source ?? 'declared' };
}

/** Pilots name a run's item before they look at its tree, so the checkout known now may be the last run's. */
function noteUnconfirmed(
  draft: Draft,
  reported: ReportedItem,
  item: ReportedItem,
  replaced: WorkItem | undefined,
): void {
  const { core, work } = draft.state;
  const hasLooked = core.open && (core.lastSnapshotPosition ?? 0) > (core.lastRunPosition ?? 0);
  if (hasLooked || isTrackerKey(item.key) || namedRepo(reported) !== undefined || replaced?.status === 'running')
    return;
  const { unconfirmed = [] } = work;
  const id = itemIdOf(item);
  if (unconfirmed.length >= MOST_UNCONFIRMED || unconfirmed.some((each) => each.id === id)) return;
  draft.state.work = amend(work, {
    unconfirmed: [...unconfirmed, { id, reported: described(undefined, reported), replaced }],
  });
}

/** Moves the unconfirmed items to the repository that a snapshot has shown. Without one, they stay where they are. */
export function confirmRepos(draft: Draft, repo?: string): void {
  const { unconfirmed } = draft.state.work;
  if (!unconfirmed) return;
  draft.state.work = amend(draft.state.work, { unconfirmed: undefined });
  if (repo === undefined) return;
  for (const { id, reported, replaced } of unconfirmed) {
    const there = { ...reported, repo };
    const item = itemIdOf(there) === id ? undefined : draft.get('work', id);
    if (!item || (item.repo !== undefined && item.status !== 'running' && item.status !== 'queued')) continue;
    const known = find(draft, there);
    if (known?.status === 'running') continue;
    const moved = amend(item, described(known, item.repo === undefined ? amend(item, { repo }) : there));
    const wasLast = !replaced && isSame(draft.state.work.last, item);
    save(draft, item, replaced);
    save(draft, known, moved, {
      ...(item.status === 'running' && { current: moved }),
      ...(wasLast && { last: moved }),
    });
    changeRun(draft, item.runId, ({ workId }) => (workId === id ? { workId: itemIdOf(moved) } : {}));
  }
}

function makeCurrent(draft: Draft, before: WorkItem | undefined, item: WorkItem, at: number): void {
  if (!isSame(draft.state.work.current, item)) leaveWorkUnfinished(draft, at);
  const runId = draft.state.core.open?.runId;
  const current = amend(item, { status: 'running', at, since: item.since ?? at, runId });
  save(draft, before, current, { current });
  changeRun(draft, runId, () => ({ workKey: item.key, workId: itemIdOf(item) }));
}

export function beginWork(draft: Draft, reported: ReportedItem, { at, position }: Logged): void {
  const item = withRepo(draft.state, reported);
  const known = find(draft, item);
  const since = known?.status === 'running' ? known.since : undefined;
  noteUnconfirmed(draft, reported, item, known);
  makeCurrent(draft, known, { status: 'running', at, since, startPosition: position, ...described(known, item) }, at);
}

/** Takes an item into the run that has just opened, as the same piece of work. */
export function carryWork(draft: Draft, item: WorkItem, at: number): void {
  makeCurrent(draft, item, item, at);
}

export function leaveWorkUnfinished(draft: Draft, at: number): void {
  const { current } = draft.state.work;
  if (!current) return;
  const last: WorkItem = amend(current, { status: 'unfinished', at });
  save(draft, current, last, { current: undefined, last });
}

/** A conversation has turned out to be the Lead's, so the item that this turn's prompt named is the team's to do. */
export function forgetPromptedWork(draft: Draft): void {
  const { core, work, repo } = draft.state;
  const { current } = work;
  const isNew = (current?.startPosition ?? 0) > (core.lastRunPosition ?? 0);
  if (current?.source !== 'prompt' || !isNew || repo?.reference?.departed) return;
  save(draft, current, undefined, { current: undefined });
  changeRun(draft, current.runId, () => ({ workKey: undefined, workId: undefined }));
}

/** Whether the event is of an ended run, and a later run has started the item since. */
function isOvertaken(draft: Draft, event: Logged, known: WorkItem | undefined): boolean {
  const runId = runIdOf(event);
  if (runId === undefined || known?.runId === undefined || known.runId === runId) return false;
  const run = draft.get('run', runId);
  return run?.state === 'ended' && (known.startPosition ?? 0) >= (run.endPosition ?? run.firstPosition);
}

export function startWork(draft: Draft, event: Logged<ReportedItem>): void {
  const runId = runIdOf(event) ?? draft.state.core.reusedRunId;
  const late = runId !== undefined && draft.get('run', runId)?.state === 'ended';
  if (!late) {
    beginWork(draft, event.data, event);
    return;
  }
  // Its run is over, so it is history and does not displace what the agent is on now, or was on since.
  const item = withRepo(draft.state, event.data);
  const known = find(draft, item);
  if (known && known.status !== 'queued') return;
  const last: WorkItem = { ...described(known, item), status: 'unfinished', at: event.at, since: event.at, runId };
  const { work, runs } = draft.state;
  save(draft, known, last, !work.last || lastBegun(runs.recent)?.runId === runId ? { last } : {});
}

export function queueWork(draft: Draft, event: Logged<ReportedItem>): void {
  const item = withRepo(draft.state, event.data);
  const known = find(draft, item);
  if (known?.status === 'running' || isOvertaken(draft, event, known)) return;
  noteUnconfirmed(draft, event.data, item, known);
  save(draft, known, { status: 'queued', at: event.at, runId: ownerOf(draft, event), ...described(known, item) });
}

/** The agent may have moved to another checkout since it began the item, so its run and its open items are asked too. */
function findFinished(draft: Draft, event: Logged<ReportedItem>, item: ReportedItem): WorkItem | undefined {
  if (namedRepo(event.data) !== undefined) return find(draft, item);
  const runId = runIdOf(event);
  const { workKey, workId } = (runId !== undefined && draft.get('run', runId)) || {};
  const ofRun = workKey === item.key && workId !== undefined ? draft.get('work', workId) : undefined;
  const isOpen = ({ key, status }: WorkItem): boolean =>
    bareKey(key) === item.key && (status === 'unfinished' || status === 'queued');
  return ofRun ?? find(draft, item) ?? draft.state.work.recent.find(isOpen);
}

export function finishWork(draft: Draft, event: Logged<ReportedItem & { outcome: WorkStatus; detail?: string }>): void {
  const { outcome, detail } = event.data;
  const meant = withRepo(draft.state, event.data);
  const known = findFinished(draft, event, meant);
  if (isOvertaken(draft, event, known)) return;
  const runId = known?.runId ?? ownerOf(draft, event);
  const ending = { status: outcome, at: event.at, detail: keptProse(detail), runId };
  const item = known ? amend(known, ending) : { key: meant.key, repo: meant.repo, ...ending };
  if (known?.status === 'running') save(draft, known, item, { current: undefined, last: item });
  else save(draft, known, item, draft.state.work.last ? {} : { last: item });
}
