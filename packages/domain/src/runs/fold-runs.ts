import type { Draft, Logged } from '../state/draft.ts';
import { KEPT, keptProse } from '../state/kept.ts';
import { changeOutline, changeRun, lastBegun, newRun, ownerOf, type Run, type RunOutline } from '../state/run.ts';
import { nameWorkOnFiles } from '../tree/fold-tree.ts';
import { beginWork, carryWork, confirmRepos, leaveWorkUnfinished } from '../work/fold-work.ts';

type Start = Pick<RunOutline, 'runId' | 'objective' | 'maxIterations' | 'continues' | 'mentions'>;
type Ending = Pick<RunOutline, 'outcome' | 'stopReason' | 'summary'>;

/** A withdrawn goal never was a run: if its Pilot begins it all the same, the Lead must see it working. */
export const canOpen = (run: Run | undefined): boolean =>
  !run || run.state === 'queued' || run.withdrawnAt !== undefined;

function enlist(draft: Draft, run: Run): void {
  const { runs, core } = draft.state;
  const { endedAt } = run.outline;
  const isPast = endedAt !== undefined && (core.open !== undefined || endedAt < (runs.recent[0]?.startedAt ?? 0));
  draft.put('run', run.outline.runId, run);
  draft.state.runs = {
    count: runs.count + 1,
    recent: runs.recent.toSpliced(isPast ? 1 : 0, 0, run.outline).slice(0, KEPT.runs),
  };
  core.pending = core.pending.filter((order) => order.runId !== run.outline.runId);
}

function closeOpenRun(draft: Draft, event: Logged, ending: Ending): void {
  const { core } = draft.state;
  if (!core.open) return;
  const { runId, tally } = core.open;
  changeRun(draft, runId, () => ({ state: 'ended', tally, endPosition: event.position }));
  changeOutline(draft, runId, { ...ending, endedAt: event.at, usage: tally.usage });
  nameWorkOnFiles(draft, runId);
  leaveWorkUnfinished(draft, event.at);
  confirmRepos(draft);
  core.open = undefined;
  core.lastRunEndedAt = event.recordedAt;
}

function continuedRun(earlier: RunOutline[], { continues }: Start): RunOutline | undefined {
  const previous = lastBegun(earlier);
  return previous?.runId === continues ? previous : undefined;
}

function takeOverWork(draft: Draft, continued: RunOutline | undefined, at: number): void {
  const { current, last } = draft.state.work;
  const inherited = continued && last?.status === 'unfinished' && last.runId === continued.runId ? last : undefined;
  const carried = current ?? inherited;
  if (carried) carryWork(draft, carried, at);
}

export function openRun(draft: Draft, event: Logged, start: Start): void {
  closeOpenRun(draft, event, { outcome: 'superseded' });
  const { runId, continues } = start;
  const known = draft.get('run', runId) ?? newRun({ runId }, event.position);
  const continued = continuedRun(draft.state.runs.recent, start);
  const outline: RunOutline = {
    runId,
    objective: keptProse(start.objective) ?? known.outline.objective,
    maxIterations: start.maxIterations ?? known.outline.maxIterations,
    continues,
    mentions: start.mentions,
    stretch: continued?.stretch ?? { firstRunId: runId, startedAt: event.at },
    startedAt: event.at,
  };
  enlist(draft, { ...known, state: 'open', outline, startPosition: event.position, withdrawnAt: undefined });
  draft.state.core.open = {
    runId,
    progressAt: event.recordedAt,
    tally: { ...known.tally },
    stopRequestedAt: known.withdrawnAt,
  };
  draft.state.core.lastRunPosition = event.position;
  draft.state.core.closed = undefined;
  draft.state.core.reusedRunId = undefined;
  if (known.goal?.workItem) beginWork(draft, { ...known.goal.workItem, source: 'declared' }, event);
  else takeOverWork(draft, continued, event.at);
}

/** Progress or the end overtook this start, which now says what the run is. */
function completeStart(draft: Draft, { data, at }: Logged<Start>): void {
  const { runId, objective, maxIterations, continues, mentions } = data;
  const { core, runs, repo } = draft.state;
  const asked = draft.get('run', runId)?.outline.maxIterations;
  changeOutline(draft, runId, {
    objective: keptProse(objective),
    maxIterations: maxIterations ?? asked,
    continues,
    mentions,
  });
  const continued = core.open?.runId === runId ? continuedRun(runs.recent.slice(1), data) : undefined;
  if (!continued) return;
  // A snapshot in between has already replaced the baseline that the run would take over.
  if (repo?.reference?.firstRunId !== runId) changeOutline(draft, runId, { stretch: continued.stretch });
  takeOverWork(draft, continued, at);
}

/** An ended run stays ended, since its start may only have been sent twice. */
function noteReuse(draft: Draft, { data, at }: Logged<Start>): void {
  if (draft.state.core.open) return;
  draft.state.core.reusedRunId = data.runId;
  leaveWorkUnfinished(draft, at);
}

export function startRun(draft: Draft, event: Logged<Start>): void {
  const { runId } = event.data;
  const known = draft.get('run', runId);
  draft.state.core.closed = undefined;
  if (canOpen(known)) openRun(draft, event, event.data);
  else if (known?.hasStart) noteReuse(draft, event);
  else completeStart(draft, event);
  changeRun(draft, runId, () => ({ hasStart: true }));
}

export function endRun(draft: Draft, event: Logged<Ending>): void {
  const { outcome, stopReason, summary } = event.data;
  const ending = { outcome, stopReason: keptProse(stopReason), summary: keptProse(summary) };
  const runId = ownerOf(draft, event);
  if (runId === undefined || runId === draft.state.core.reusedRunId) draft.state.core.reusedRunId = undefined;
  if (runId === undefined) return;
  if (runId === draft.state.core.open?.runId) {
    closeOpenRun(draft, event, ending);
    return;
  }
  // An end that overtook its start is kept, so that the start opens nothing.
  const run = draft.get('run', runId) ?? newRun({ runId }, event.position);
  if (!canOpen(run)) return;
  const outline = { ...run.outline, ...ending, endedAt: event.at };
  enlist(draft, { ...run, state: 'ended', outline, withdrawnAt: undefined });
  draft.state.core.lastRunEndedAt = event.recordedAt;
}
