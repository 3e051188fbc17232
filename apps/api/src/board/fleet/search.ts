import { readEventsAt, readFacts, readItemsKeyed } from '@muster/db';
import {
  type AgentState,
  bareKey,
  factKey,
  isTrackerKey,
  type ReportedItem,
  type Run,
  repoOfItem,
  type WorkItemRef,
} from '@muster/domain';
import type { FleetReading } from '../fleet-reading.ts';
import type { FleetAgent, FoundReply } from '../replies.ts';
import { itemNamed, plain, sameRepo, textsIn, wordsOf } from '../words.ts';
import { closedAgents } from './closed-agents.ts';
import { bySeq, rowsOf } from './rows.ts';

const MOST_CLOSED = 500;

/** What an agent is found by. */
interface Searchable {
  agent: FleetAgent;
  state?: AgentState;
  texts: (string | undefined)[];
  items: ReportedItem[];
}

function matcherFor(word: string): (searchable: Searchable, text: string) => boolean {
  const named = itemNamed(word);
  if (!named) return (_, text) => text.includes(plain(word));
  const isIt = (item: ReportedItem, state?: AgentState): boolean =>
    bareKey(item.key) === named.key &&
    (!named.repo || sameRepo(named.repo, repoOfItem(item, state?.repo ?? null)?.toLowerCase() ?? ''));
  // A name or a branch may look like a tracker's key.
  const inText = (text: string): boolean => isTrackerKey(named.key) && new RegExp(`${plain(word)}(?!\\d)`).test(text);
  return ({ items, state }, text) => items.some((item) => isIt(item, state)) || inText(text);
}

/** The views keep only the start of a long text, so the latest run and the queued goals are read from the log. */
async function addWholeTexts({ db, scope, view }: FleetReading, byId: Map<string, Searchable>): Promise<void> {
  const refs = [...byId].flatMap(([instanceId, { state }]) =>
    [state?.runs.recent[0], ...(state?.core.pending ?? [])].flatMap((run) =>
      run?.runId === undefined ? [] : { instanceId, key: factKey('run', run.runId) },
    ),
  );
  const runs = await readFacts<Run>(db, scope, refs);
  const telling = refs.flatMap(({ instanceId }, index) => {
    const { firstPosition, startPosition, endPosition } = runs[index] ?? {};
    return [...new Set([firstPosition, startPosition, endPosition])].flatMap((position = Infinity) =>
      position <= view.moment.position ? { instanceId, position } : [],
    );
  });
  for (const event of await readEventsAt(db, scope.workspaceId, telling)) {
    const { objective, summary, stopReason, workItem } = JSON.parse(event.data);
    byId.get(event.instanceId)?.texts.push(...textsIn([objective, summary, stopReason, workItem]));
    if (workItem) byId.get(event.instanceId)?.items.push(workItem as WorkItemRef);
  }
}

async function matching(fleet: FleetReading, agents: FleetAgent[], words: string[]): Promise<FleetAgent[]> {
  const states = await fleet.statesOf(agents);
  const byId = new Map<string, Searchable>();
  for (const agent of agents) {
    const { instanceId, name, question, repo, warnings = [] } = agent;
    const state = states.get(instanceId);
    const { current, recent = [] } = state?.work ?? {};
    const items = current ? [current, ...recent] : [...recent];
    const texts = [name, instanceId, question, repo?.name, repo?.githubRepo, repo?.branch];
    texts.push(...warnings.map(({ message }) => message), ...items.flatMap(({ key, title, url }) => [key, title, url]));
    byId.set(instanceId, { agent, state, texts, items });
  }
  await addWholeTexts(fleet, byId);
  for (const { key } of fleet.past ? [] : words.flatMap((word) => itemNamed(word) ?? [])) {
    for (const { instanceId, item } of await readItemsKeyed(fleet.db, fleet.scope, key))
      byId.get(instanceId)?.items.push(item);
  }
  const matchers = words.map(matcherFor);
  return [...byId.values()].flatMap((searchable) => {
    const text = plain(searchable.texts.join('\n'));
    return matchers.every((matches) => matches(searchable, text)) ? searchable.agent : [];
  });
}

/** The agents, open and closed, that have every word. With no word, the closed ones. */
export async function searchAgents(fleet: FleetReading, query: string): Promise<FoundReply> {
  const words = wordsOf(query);
  const allClosed = (await closedAgents(fleet)) ?? [];
  const found =
    words.length === 0
      ? allClosed
      : await matching(fleet, [...(await rowsOf(fleet, fleet.view.everyone)), ...allClosed], words);
  const closed = found.filter((agent) => agent.closed);
  return {
    open: found.flatMap((agent) => (agent.closed ? [] : agent.seq)).sort((one, other) => one - other),
    closed: bySeq(closed.slice(0, MOST_CLOSED)),
    closedOmitted: Math.max(0, closed.length - MOST_CLOSED),
  };
}
