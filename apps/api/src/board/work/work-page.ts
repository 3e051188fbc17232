import { bareKey, isRepoNamed, OWNER, type TeamItem } from '@muster/domain';
import { readPilots } from '../../reading/backlog.ts';
import { dated } from '../fleet-reading.ts';
import type { Stage, WorkPageReply, WorkQuery } from '../replies.ts';
import { itemNamed, plain, sameRepo, textsIn, wordsOf } from '../words.ts';
import { itemRowsOf, stageOf, type WorkReading } from './work-reading.ts';

/** Titles are not in memory, so words are looked for in only so many items. */
const MOST_SEARCHED = 2000;
export const MOST_ROWS = 1000;
const ROWS_A_STAGE = 10;

/** Takes items newest first. A word that names an item matches only that item, among all. */
async function search(
  reading: WorkReading,
  all: TeamItem[],
  query: string,
): Promise<{ found: TeamItem[]; unsearched?: number }> {
  const words = wordsOf(query).map((word) => (/^\d+$/.test(word) ? `#${word}` : word));
  const keys = words.flatMap((word) => itemNamed(word) ?? []);
  const texts = words.filter((word) => !itemNamed(word)).map(plain);
  const named = all.filter((item) =>
    keys.every(
      ({ key, repo }) =>
        bareKey(item.key).replace(/^(?=\d+$)/, '#') === key &&
        (!repo || sameRepo(repo, item.repo?.toLowerCase() ?? '')),
    ),
  );
  if (texts.length === 0) return { found: named };
  const searched = named.slice(0, MOST_SEARCHED);
  const rows = await itemRowsOf(reading, searched);
  const matches = rows.map(({ key, repo, title, detail, branch, agents }) => {
    const text = plain(textsIn([key, repo, title, detail, branch, agents.map(({ name }) => name)]).join('\n'));
    return texts.every((word) => text.includes(word));
  });
  return {
    found: searched.filter((_, index) => matches[index]),
    unsearched: named.length - searched.length || undefined,
  };
}

/** Those that have had items, and those whose goals some agent would take. `shop` gives way to `acme/shop`. */
async function reposOf({ items, reading }: WorkReading): Promise<string[]> {
  const pilots = reading ? await readPilots(reading, OWNER) : [];
  const repos = [
    ...new Set([
      ...items.flatMap(({ repo }) => repo ?? []),
      ...pilots.flatMap(({ pulse }) => pulse?.takesGoalsOf || []),
    ]),
  ];
  return repos.filter((repo) => !repos.some((other) => other.length > repo.length && isRepoNamed(other, repo))).sort();
}

export async function readWorkPage(reading: WorkReading, { q = '', stage, rows }: WorkQuery): Promise<WorkPageReply> {
  const { found, unsearched } = await search(reading, reading.items.toReversed(), q);
  const byStage = new Map<Stage, TeamItem[]>();
  for (const item of found) if (!byStage.get(stageOf(item))?.push(item)) byStage.set(stageOf(item), [item]);
  // Pilots take the oldest goal first.
  byStage.get('queued')?.reverse();
  const stages = [...byStage].map(([each, items]) => ({
    stage: each,
    total: items.length,
    shown: stage === undefined || stage === each ? items.slice(0, rows ?? ROWS_A_STAGE) : [],
  }));
  const shown = await itemRowsOf(
    reading,
    stages.flatMap((each) => each.shown),
  );
  return {
    ...dated(reading.work.moment),
    total: reading.items.length,
    unsearched,
    stages: Object.fromEntries(
      stages.map((each) => [each.stage, { total: each.total, ids: each.shown.map(({ id }) => id) }]),
    ),
    items: Object.fromEntries(shown.map((row) => [row.id, row])),
    repos: await reposOf(reading),
  };
}
