import type { AgentState } from '../state/agent-state.ts';
import { amend } from '../state/amend.ts';
import type { Draft, Logged } from '../state/draft.ts';
import { KEPT, keptProse } from '../state/kept.ts';
import { noteQuestionOf, setQuestionAside, settleQuestions } from '../state/questions.ts';
import { changeOutline, changeRun, lastBegun, newRun, ownerOf, type Run, type RunOutline } from '../state/run.ts';
import { nameWorkOnFiles } from '../tree/fold-tree.ts';
import { beginWork, carryWork, confirmRepos, leaveWorkUnfinished } from '../work/fold-work.ts';

type Start = Pick<RunOutline, 'runId' | 'objective' | 'maxIterations' | 'continues' | 'mentions'> &
  Pick<Run, 'conversationId'>;
type Ending = Pick<RunOutline, 'outcome' | 'stopReason' | 'summary'>;

const wasAbandoned = (run: Run): boolean => run.outline.outcome === 'abandoned';

/** If a Pilot works on a withdrawn goal or an abandoned run all the same, the Lead must see it working. */
export const canOpen = (run: Run | undefined): boolean =>
  !run || run.state === 'queued' || run.withdrawnAt !== undefined || wasAbandoned(run);

const takesTurns = ({ connectivity }: AgentState): boolean =>
  connectivity.orders === 'hooks' || connectivity.conversationId !== undefined;

function enlist(draft: Draft, run: Run, again: boolean): void {
  const { runs, core } = draft.state;
  const { endedAt } = run.outline;
  const isPast = endedAt !== undefined && (core.open !== undefined || endedAt < (runs.recent[0]?.startedAt ?? 0));
  draft.put('run', run.outline.runId, run);
  draft.state.runs = {
    count: runs.count + (again ? 0 : 1),
    recent: runs.recent
      .filter(({ runId }) => runId !== run.outline.runId)
      .toSpliced(isPast ? 1 : 0, 0, run.outline)
      .slice(0, KEPT.runs),
  };
  core.pending = core.pending.filter((order) => order.runId !== run.outline.runId);
}

function closeOpenRun(draft: Draft, event: Logged, ending: Ending): void {
  const { core } = draft.state;
  if (!core.open) return;
  const { runId, tally } = core.open;
  changeRun(draft, runId, () => ({ state: 'ended', tally, endPosition: event.position }));
  changeOutline(draft, runId, { endedAt: event.at, usage: tally.usage, ...ending });
  nameWorkOnFiles(draft, runId);
  leaveWorkUnfinished(draft, event.at);
  confirmRepos(draft);
  noteQuestionOf(draft, draft.get('run', runId) as Run);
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
  const again = wasAbandoned(known);
  const continued = again ? known.outline : continuedRun(draft.state.runs.recent, start);
  const outline: RunOutline = {
    runId,
    objective: keptProse(start.objective) ?? known.outline.objective,
    maxIterations: start.maxIterations ?? known.outline.maxIterations,
    continues: continues ?? known.outline.continues,
    mentions: start.mentions ?? known.outline.mentions,
    judgesGoal: (known.goal && !takesTurns(draft.state)) || undefined,
    reassignedAs: known.outline.reassignedAs,
    stretch: continued?.stretch ?? { firstRunId: runId, startedAt: event.at },
    startedAt: again ? known.outline.startedAt : event.at,
  };
  const opened: Run = amend(known, {
    state: 'open',
    outline,
    conversationId: start.conversationId ?? known.conversationId ?? draft.state.connectivity.conversationId,
    heldSeat: known.heldSeat ?? (draft.state.connectivity.conversationId !== undefined || undefined),
    startPosition: known.startPosition ?? event.position,
    endPosition: undefined,
    withdrawnAt: undefined,
  });
  enlist(draft, opened, again);
  if (continues === undefined && !again) setQuestionAside(draft);
  if (continues !== undefined) settleQuestions(draft, (question) => question.runId === continues);
  draft.state.core.open = {
    runId,
    progressAt: event.recordedAt,
    tally: amend(known.tally),
    stopRequestedAt: known.withdrawnAt ?? known.stopRequestedAt,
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

export function abandonRun(draft: Draft, event: Logged<{ runId: string; stopReason: string }>): void {
  const { open } = draft.state.core;
  if (open?.runId !== event.data.runId) return;
  closeOpenRun(draft, event, { outcome: 'abandoned', stopReason: event.data.stopReason });
  changeRun(draft, open.runId, () => ({ stopRequestedAt: open.stopRequestedAt, hasStart: undefined }));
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
  const ended: Run = amend(run, {
    state: 'ended',
    outline: amend(run.outline, ending, { endedAt: event.at }),
    withdrawnAt: undefined,
  });
  if (wasAbandoned(run)) changeOutline(draft, runId, ended.outline);
  else enlist(draft, ended, false);
  noteQuestionOf(draft, ended);
  draft.state.core.lastRunEndedAt = event.recordedAt;
}
