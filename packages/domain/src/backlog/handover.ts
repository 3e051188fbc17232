import { mayBeOwnFile } from '../agents/retiring.ts';
import type { Handover } from '../orders/goal.ts';
import type { AgentState } from '../state/agent-state.ts';
import type { Checkout } from '../state/checkout.ts';
import { lastBegun, type RunOutline } from '../state/run.ts';
import type { WorkItem, WorkStatus } from '../state/work-item.ts';

const MOST_FILES = 30;
const UNFINISHED: WorkStatus[] = ['running', 'unfinished', 'failed', 'blocked', 'needs_human'];
const CUT_SHORT: RunOutline['outcome'][] = [undefined, 'failed', 'needs_human', 'abandoned'];

/** The work that an agent began and has neither finished nor handed over: its last item, else its last run. */
export function unfinishedWorkOf({ core, work, runs }: AgentState): { runId: string; item?: WorkItem } | undefined {
  const run = lastBegun(runs.recent);
  const item = work.current ?? work.last;
  if (!run || (run.reassignedAs !== undefined && !core.open)) return undefined;
  const ofItem = runs.recent.find(({ runId }) => runId === item?.runId);
  const isOfThisWork =
    item === work.current || (ofItem !== undefined && ofItem.stretch?.firstRunId === run.stretch?.firstRunId);
  if (item && isOfThisWork && UNFINISHED.includes(item.status)) return { runId: run.runId, item };
  return CUT_SHORT.includes(run.outcome) ? { runId: run.runId } : undefined;
}

function placeOf({ repo, snapshot }: Checkout): Omit<Handover, 'from' | 'name' | 'commits'> {
  const files = snapshot?.files.filter(mayBeOwnFile).map(({ path }) => path) ?? [];
  return {
    host: repo.host,
    path: snapshot?.gone ? undefined : repo.path,
    branch: snapshot?.branch,
    head: snapshot?.head,
    unpushed: snapshot?.unpushed,
    files: files.slice(0, MOST_FILES),
    filesOmitted: Math.max(0, files.length - MOST_FILES) + (snapshot?.filesOmitted ?? 0) || undefined,
  };
}

/** Where an agent's last work lies, as its log last saw it. */
export function handoverFrom(instanceId: string, state: AgentState, answer: string | undefined): Handover {
  const { config, repo, acts, runs, connectivity } = state;
  const { stretch, judgesGoal } = lastBegun(runs.recent) ?? {};
  const since = stretch?.startedAt ?? 0;
  const commits = acts.recent.filter(({ kind, ok, at }) => kind === 'commit' && ok !== false && at >= since);
  // A pool gives each goal a worktree, so one that sent no snapshot is not where the goal before it was.
  const isOfEarlierGoal = judgesGoal && repo?.reference && repo.reference.firstRunId !== stretch?.firstRunId;
  const place = repo && !isOfEarlierGoal ? placeOf(repo) : { files: [] };
  return {
    from: instanceId,
    name: config?.name ?? instanceId,
    ...place,
    host: repo?.repo.host ?? connectivity.host,
    commits: commits.map(({ summary }) => summary),
    answer,
  };
}
