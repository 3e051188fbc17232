import type { EventOf } from '../events/decode.ts';
import type { PilotData } from '../events/pilot-events.ts';
import type { Draft } from '../fold/draft.ts';
import { KEPT, keptProse } from '../fold/kept.ts';
import { changeRun, lastBegun, ownerOf } from '../runs/run.ts';

type Reported = Omit<PilotData<'work.started'>, 'runId'>;
export type WorkStatus = 'queued' | 'running' | 'unfinished' | PilotData<'work.finished'>['outcome'];

export interface WorkItem extends Reported {
  status: WorkStatus;
  /** When it reached that status. */
  at: number;
  since?: number;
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
}

function save(
  draft: Draft,
  before: WorkItem | undefined,
  item: WorkItem,
  places: Pick<WorkSection, 'current' | 'last'> = {},
): void {
  const { work } = draft.state;
  const buckets = { ...work.buckets };
  if (before) buckets[before.status] = (buckets[before.status] ?? 0) - 1;
  buckets[item.status] = (buckets[item.status] ?? 0) + 1;
  const recent = [item, ...work.recent.filter(({ key }) => key !== item.key)].slice(0, KEPT.work);
  const last = work.last?.key === item.key ? item : work.last;
  draft.state.work = { current: work.current, last, recent, buckets, count: work.count + (before ? 0 : 1), ...places };
  draft.put('work', item.key, item);
}

/** The current item is read from the state, since its fact need not be loaded. */
function find(draft: Draft, key: string): WorkItem | undefined {
  const { current } = draft.state.work;
  return current?.key === key ? current : draft.get('work', key);
}

function described(known: WorkItem | undefined, { key, title, url, repo, source }: Reported): Reported {
  // The same number in another repository is another issue.
  const same = repo === undefined || (known?.repo ?? repo) === repo ? known : undefined;
  return {
    key,
    title: keptProse(title) ?? same?.title,
    url: url ?? same?.url,
    repo: repo ?? known?.repo,
    source: source ?? 'declared',
  };
}

function makeCurrent(
  draft: Draft,
  before: WorkItem | undefined,
  item: Reported,
  since: number | undefined,
  at: number,
): void {
  if (draft.state.work.current?.key !== item.key) leaveWorkUnfinished(draft, at);
  const runId = draft.state.core.open?.runId;
  const current: WorkItem = { ...item, status: 'running', at, since: since ?? at, runId };
  save(draft, before, current, { current });
  changeRun(draft, runId, () => ({ workKey: item.key }));
}

export function beginWork(draft: Draft, reported: Reported, at: number): void {
  const known = find(draft, reported.key);
  makeCurrent(draft, known, described(known, reported), known?.status === 'running' ? known.since : undefined, at);
}

/** Takes an item into the run that has just opened, as the same piece of work. */
export function carryWork(draft: Draft, item: WorkItem, at: number): void {
  makeCurrent(draft, item, item, item.since, at);
}

export function leaveWorkUnfinished(draft: Draft, at: number): void {
  const { current } = draft.state.work;
  if (!current) return;
  const last: WorkItem = { ...current, status: 'unfinished', at };
  save(draft, current, last, { current: undefined, last });
}

export function startWork(draft: Draft, event: EventOf<'work.started'>): void {
  const { runId, key } = event.data;
  const late = runId !== undefined && draft.get('run', runId)?.state === 'ended';
  if (!late) {
    beginWork(draft, event.data, event.at);
    return;
  }
  // Its run is over, so it is history and does not displace what the agent is on now, or was on since.
  const known = find(draft, key);
  if (known && known.status !== 'queued') return;
  const last: WorkItem = {
    ...described(known, event.data),
    status: 'unfinished',
    at: event.at,
    since: event.at,
    runId,
  };
  const { work, runs } = draft.state;
  save(draft, known, last, !work.last || lastBegun(runs.recent)?.runId === runId ? { last } : {});
}

export function queueWork(draft: Draft, event: EventOf<'work.queued'>): void {
  const known = find(draft, event.data.key);
  if (known?.status === 'running') return;
  save(draft, known, { ...described(known, event.data), status: 'queued', at: event.at, runId: ownerOf(draft, event) });
}

export function finishWork(draft: Draft, event: EventOf<'work.finished'>): void {
  const { key, outcome, detail } = event.data;
  const known = find(draft, key);
  const runId = known?.runId ?? ownerOf(draft, event);
  const item: WorkItem = { ...known, key, status: outcome, at: event.at, detail: keptProse(detail), runId };
  if (known?.status === 'running') save(draft, known, item, { current: undefined, last: item });
  else save(draft, known, item, draft.state.work.last ? {} : { last: item });
}
