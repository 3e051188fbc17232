import { deliveryOfBranch, joinModels, type Run } from '@muster/domain';
import { clip, jsonBytes, sum } from '../budget/bytes.ts';
import { listed, wholeSeconds } from '../replies/values.ts';
import type { WholeItem } from '../replies/work.ts';
import {
  branchesOf,
  NAME_BYTES,
  newestFirst,
  type SharedItem,
  shortUrl,
  viewBriefItem,
  viewPullRequest,
} from './view-item.ts';

/** All that is known of one item. */
export interface Story extends SharedItem {
  /** Newest first. */
  runs: { agent: string; run: Run }[];
  lastAnswer?: { agent: string; runId: string; text: string };
}

/** How much of a story to tell: the entries of each list, and the bytes of each text. */
const LENGTHS = [
  { entries: 20, prose: 400 },
  { entries: 10, prose: 200 },
  { entries: 4, prose: 120 },
  { entries: 1, prose: 60 },
  { entries: 0, prose: 0 },
] as const;

const left = (total: number, entries: number): number | undefined => Math.max(0, total - entries) || undefined;

function tell(story: Story, { entries, prose }: (typeof LENGTHS)[number]): WholeItem {
  const { shares, lastAnswer } = story;
  const first = <Value, View>(values: Value[], view: (value: Value) => View): View[] | undefined =>
    listed(values.slice(0, entries).map(view));
  const name = (agent: string): string => clip(agent, NAME_BYTES);
  const acts = newestFirst(
    shares.flatMap(({ agent, share }) => share.acts.map((act) => ({ agent, ...act }))),
    ({ position }) => position,
  );
  const asked = newestFirst(
    shares.flatMap(({ agent, share }) => share.questions.map((each) => ({ agent, ...each }))),
    ({ at }) => at,
  );
  const places = shares.flatMap(({ agent, share }) => share.places.map((place) => ({ agent, ...place })));
  const files = [...new Set(shares.flatMap(({ share }) => share.files))];
  const branches = branchesOf(story);
  const heads = branches.flatMap(({ head, commits = [] }) => [
    ...(head === undefined ? [] : [{ id: head, subject: undefined }]),
    ...commits,
  ]);
  const commits = [...new Map<string, string | undefined>(heads.map(({ id, subject }) => [id, subject]))];
  const runs = story.runs.slice(0, entries);
  const models = joinModels(shares.map(({ share }) => share.models)) ?? [];
  const shownActs = Math.min(entries, acts.length);
  return {
    ...viewBriefItem(story),
    detail: clip(shares[0]?.share.item?.detail, Math.max(60, prose)),
    url: entries > 0 ? shortUrl(shares.find(({ share }) => share.item?.url)?.share.item?.url) : undefined,
    models: first(models, (tokens) => ({ ...tokens, model: name(tokens.model) })),
    modelsOmitted: left(models.length, entries),
    runs: first(runs, ({ agent, run: { outline } }) => ({
      runId: outline.runId,
      agent: name(agent),
      objective: clip(outline.objective, prose),
      startedAt: wholeSeconds(outline.startedAt),
      endedAt: wholeSeconds(outline.endedAt),
      outcome: outline.outcome,
      reason: outline.outcome === 'completed' ? undefined : clip(outline.stopReason ?? outline.summary, prose),
      costUsd: outline.usage?.costUsd,
    })),
    runsOmitted: left(sum(shares.map(({ share }) => share.runsCount)), runs.length),
    checkouts: first(places, ({ agent, repo, branch, dirty, gone, observedAt }) => ({
      agent: name(agent),
      name: repo.name,
      host: repo.host,
      path: repo.path,
      branch,
      uncommitted: first(dirty, (path) => path),
      uncommittedOmitted: left(dirty.length, entries),
      gone: gone || undefined,
      observedAt: wholeSeconds(observedAt),
    })),
    checkoutsOmitted: left(places.length, entries),
    branches: first(branches, (work) => ({
      branch: work.branch,
      head: work.head,
      delivery: deliveryOfBranch(work),
      reason: clip(work.reason, prose),
      pr: branches.length > 1 ? viewPullRequest(work) : undefined,
      observedAt: wholeSeconds(work.observedAt),
    })),
    branchesOmitted: left(branches.length, entries),
    files: first(files, (path) => path),
    moreFiles: files.length > entries || shares.some(({ share }) => share.moreFiles) || undefined,
    commits: first(commits, ([id, subject]) => ({ id, subject: clip(subject, prose) })),
    commitsOmitted: left(commits.length, entries),
    acts: first(acts, ({ agent, kind, summary, ok, at, violation }) => ({
      agent: name(agent),
      kind,
      summary: clip(summary, prose),
      ok,
      at: wholeSeconds(at),
      violation: violation || undefined,
    })),
    actsOmitted: left(sum(shares.map(({ share }) => share.actsCount)), shownActs),
    questions: first(asked, ({ agent, question, at }) => ({
      agent: name(agent),
      question: clip(question, prose),
      at: wholeSeconds(at),
    })),
    questionsOmitted: left(asked.length, entries),
    lastAnswer:
      lastAnswer && entries > 0
        ? { agent: name(lastAnswer.agent), runId: lastAnswer.runId, text: clip(lastAnswer.text, prose * 5) }
        : undefined,
  };
}

/** The fullest telling that fits, or else the shortest. */
export function viewStory(story: Story, room: number): WholeItem {
  const fitting = LENGTHS.find((length) => jsonBytes(tell(story, length)) <= room);
  return tell(story, fitting ?? LENGTHS[4]);
}
