import type { Warning } from '../refusal.ts';
import type { AgentState } from '../state/agent-state.ts';
import type { Repo, Vanished } from '../state/checkout.ts';
import { unansweredQuestions } from '../state/questions.ts';
import { repeatsUnder } from '../state/repeats.ts';
import { shorten } from '../text/shorten.ts';

/** Fewer failures in a row are ordinary debugging. */
const REPEATS = 5;
const SAME_RESULTS = 10;
const QUOTE_CHARS = 48;
const REASON_CHARS = 120;

export const counted = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? '' : 's'}`;

export function listed(names: string[], total = names.length): string {
  const shown = names.slice(0, 2).map((name) => shorten(name, QUOTE_CHARS));
  return total > shown.length ? `${shown.join(', ')} and ${total - shown.length} more` : shown.join(', ');
}

function describeVanished({ paths, runId }: Vanished, from?: Repo): string {
  const where = from ? ` from ${shorten(from.path ?? from.name, REASON_CHARS)}` : '';
  const when = runId === undefined ? 'between runs' : `in run ${runId}`;
  return `${counted(paths.length, 'dirty file')} vanished${where} ${when}: stashed or discarded, not committed (${listed(paths)}).`;
}

type Check = (state: AgentState) => string | undefined;

const CHECKS: Record<string, Check> = {
  acts_as_lead: ({ connectivity }) =>
    connectivity.actsAsLead ? "It calls the Lead's tools: it may be you." : undefined,

  events_lost: ({ acts: { lost } }) => {
    if (!lost) return undefined;
    const extent = [lost.times > 1 && `${lost.times} gaps`, lost.events > 0 && `${counted(lost.events, 'event')} lost`];
    const sum = extent.some(Boolean) ? ` (${extent.filter(Boolean).join(', ')})` : '';
    return `Acts may be missing${sum}. ${shorten(lost.reason, REASON_CHARS)} acknowledge_acts clears this.`;
  },

  run_id_reused: ({ core }) =>
    core.reusedRunId === undefined
      ? undefined
      : `Its Pilot started the ended run ${listed([core.reusedRunId])} again, which opens nothing: it may be working.`,

  unanswered_question: (state) => {
    const [oldest, ...others] = unansweredQuestions(state);
    if (!oldest) return undefined;
    const asked = oldest.text ? ` ("${shorten(oldest.text, REASON_CHARS)}")` : '';
    const more = others.length > 0 ? ` Also unanswered: ${listed(others.map(({ runId }) => runId))}.` : '';
    return `Run ${oldest.runId} ended needing a person${asked}. Send a prompt with that runId, or drop it with stop_work.${more}`;
  },

  repeats_failure: ({ core: { open, lastSnapshotPosition } }) => {
    const failing = open?.failing;
    if (failing && failing.times >= REPEATS)
      return `Failed ${failing.times} times in a row: ${listed([failing.command])}`;
    const repeat = repeatsUnder(open?.repeats, lastSnapshotPosition).find(({ failures }) => failures >= REPEATS);
    return repeat && `Failed ${repeat.failures} times with no change of tree: ${listed([repeat.step])}`;
  },

  repeats_step: ({ core: { open, lastSnapshotPosition } }) => {
    const repeat = repeatsUnder(open?.repeats, lastSnapshotPosition).find(
      ({ same, failures }) => same >= SAME_RESULTS && failures === 0,
    );
    return repeat && `Gave the same result ${repeat.same} times with no change of tree: ${listed([repeat.step])}`;
  },

  files_vanished: ({ repo, runs }) => {
    const stretch = runs.recent[0]?.stretch?.firstRunId;
    const here = repo?.vanished && repo.reference?.firstRunId === stretch ? [describeVanished(repo.vanished)] : [];
    const elsewhere = repo?.vanishedElsewhere?.filter((each) => each.stretch === stretch) ?? [];
    const [first, ...more] = [...here, ...elsewhere.map((each) => describeVanished(each, each.repo))];
    return more.length > 0 ? `${first} Files vanished from ${counted(more.length, 'other checkout')} too.` : first;
  },

  completed_without_change: ({ work: { last }, runs, repo, acts }) => {
    const [run] = runs.recent;
    const { reference } = repo ?? {};
    if (run?.outcome !== 'completed' || !run.stretch || repo?.failure || reference?.kind !== 'baseline')
      return undefined;
    if (reference.firstRunId !== run.stretch.firstRunId || reference.departed) return undefined;
    const { startedAt } = run.stretch;
    const done = last?.status === 'done' && last.at >= startedAt ? last : undefined;
    if (!done && !run.judgesGoal) return undefined;
    if (acts.recent.some(({ kind, ok, at }) => kind === 'commit' && ok !== false && at >= startedAt)) return undefined;
    return `Its last run claims completion of ${done ? listed([done.key]) : 'its goal'}, but no commit and no change of tree was observed.`;
  },

  limit_cannot_hold: ({ core, config: profile, connectivity: { reportsCost, reportsTokens, enforcesAuthority } }) => {
    const { maxCostUsd, maxTokens, enforceAuthority } = profile?.config ?? {};
    const gaps = [
      maxCostUsd !== undefined && reportsCost === false && 'Its engine reports no cost, so maxCostUsd cannot hold.',
      maxCostUsd !== undefined &&
        core.open?.tally.usage.costIncomplete &&
        'A model that it uses has no price, so maxCostUsd cannot hold.',
      maxTokens !== undefined && reportsTokens === false && 'Its engine reports no tokens, so maxTokens cannot hold.',
      enforceAuthority && enforcesAuthority === false && 'No hook guards its engine, so enforceAuthority cannot hold.',
    ];
    return gaps.filter(Boolean).join(' ') || undefined;
  },
};

/** The warnings that follow from one agent's own events. Each clears when the state that caused it is gone. */
export function ownWarningsOf(state: AgentState): Warning[] {
  const warnings: Warning[] = [];
  for (const code in CHECKS) {
    const message = CHECKS[code]?.(state);
    if (message !== undefined) warnings.push({ code, message });
  }
  return warnings;
}
