import { readMessageStarts } from '@muster/db';
import { countChars, cutMarker, factKey, type Run, type Share, type TeamItem } from '@muster/domain';
import { labellerFor, type SharedItem, type Story } from '@muster/payload';
import type { TeamWork } from './team-work.ts';

const ANSWER_CHARS = 2000;
/** The agents of one item whose runs are read. */
const MOST_TELLERS = 20;

export function namerFor({ agents }: TeamWork): (instanceId: string) => string {
  const label = labellerFor(agents);
  const byId = new Map(agents.map((agent) => [agent.instanceId, agent]));
  return (instanceId) => label(byId.get(instanceId) ?? { instanceId, name: instanceId });
}

export async function readShares(work: TeamWork, items: TeamItem[]): Promise<SharedItem[]> {
  const refs = items.flatMap(({ id, listings }) =>
    listings.map(({ instanceId }) => ({ instanceId, key: factKey('share', id) })),
  );
  const shares = (await work.readFacts<Share>(refs)).values();
  const nameOf = namerFor(work);
  return items.map((item) => ({
    item,
    shares: item.listings.flatMap(({ instanceId }) => {
      const share = shares.next().value;
      return share ? [{ instanceId, agent: nameOf(instanceId), share }] : [];
    }),
  }));
}

/** Adds to an item its runs and the last answer given in any of them. */
export async function readStory(work: TeamWork, shared: SharedItem): Promise<Story> {
  const refs = shared.shares
    .slice(0, MOST_TELLERS)
    .flatMap(({ instanceId, agent, share }) =>
      share.runIds.map((runId) => ({ instanceId, agent, key: factKey('run', runId) })),
    );
  const facts = await work.readFacts<Run>(refs);
  const runs = refs
    .flatMap((ref, index) => (facts[index] ? [{ ...ref, run: facts[index] }] : []))
    .sort((one, other) => other.run.firstPosition - one.run.firstPosition);
  const answerOf = ({ run }: { run: Run }): number => run.tally.messages.answerAt ?? 0;
  const [last] = runs.toSorted((one, other) => answerOf(other) - answerOf(one));
  if (!last || answerOf(last) === 0) return { ...shared, runs };
  const position = answerOf(last);
  const starts = await readMessageStarts(work.db, work.workspaceId, [
    { instanceId: last.instanceId, position, chars: ANSWER_CHARS },
  ]);
  const start = starts.get(position);
  if (!start) return { ...shared, runs };
  const cut = start.chars - countChars(start.text);
  const text = cut > 0 ? start.text + cutMarker(cut) : start.text;
  return { ...shared, runs, lastAnswer: { agent: last.agent, runId: last.run.outline.runId, text } };
}
