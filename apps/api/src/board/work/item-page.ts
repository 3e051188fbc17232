import { readWholeGoal } from '@muster/db';
import { itemIdOf, itemOf, Refusal, type TeamItem, unfinishedWorkOf } from '@muster/domain';
import { type SharedItem, viewStory } from '@muster/payload';
import { indexByItem } from '../../reading/standings.ts';
import { readShares, readStory } from '../../work/read-items.ts';
import { dated } from '../fleet-reading.ts';
import { movableOf, movableRuns } from '../handover.ts';
import { presentFleet } from '../present-fleet.ts';
import type { ItemQuery, ItemReply, ItemRow } from '../replies.ts';
import { itemRowsOf, type WorkReading } from './work-reading.ts';

/** A goal for `shop` becomes an item of `acme/shop` once it begins, and its address must go on working. */
function findItem(items: TeamItem[], { key, repo }: ItemQuery): TeamItem {
  const id = itemIdOf({ key, repo });
  const item = items.find((each) => each.id === id) ?? indexByItem(items)(itemOf(key, repo)).at(-1);
  if (item) return item;
  throw new Refusal('item_not_found', 'No agent has worked on this item, and no goal waits for it.');
}

/** The agent that has this item unfinished or in its inbox, if the work can be taken from it. */
async function holderOf({ reading }: WorkReading, { id, agents, goals }: ItemRow): Promise<ItemReply['holder']> {
  if (!reading) return undefined;
  const fleet = await presentFleet(reading);
  const members = fleet.view.everyone.filter((member) => agents.some((each) => each.instanceId === member.instanceId));
  const states = await fleet.statesOf(members);
  for (const member of members) {
    const state = states.get(member.instanceId);
    const movable = state && movableOf(state, member.verdict);
    if (!movable) continue;
    const unfinished = unfinishedWorkOf(state)?.item;
    const isTheirs = unfinished && itemIdOf(unfinished) === id && agents[0]?.instanceId === member.instanceId;
    if (isTheirs || goals.some(({ runId }) => movableRuns(state).includes(runId)))
      return { instanceId: member.instanceId, name: fleet.view.label(member), movable };
  }
  return undefined;
}

export async function readItemPage(reading: WorkReading, query: ItemQuery): Promise<ItemReply> {
  const { work } = reading;
  const item = findItem(reading.items, query);
  const [row] = (await itemRowsOf(reading, [item])) as [ItemRow];
  const [shared] = (await readShares(work, [item])) as [SharedItem];
  // A goal with a reason is in a backlog. One in an inbox is shown whole on its agent's page.
  for (const goal of row.goals.filter(({ reason }) => reason))
    goal.objective = (await readWholeGoal(work.db, work.workspaceId, goal.runId)).goal.objective;
  return {
    ...dated(work.moment),
    row,
    story: viewStory(await readStory(work, shared), Infinity),
    githubRepo: shared.shares.flatMap(({ share }) => share.places).find(({ repo }) => repo.githubRepo === item.repo)
      ?.repo.githubRepo,
    landedAt: item.delivery === 'landed' ? item.deliveryAt : undefined,
    holder: await holderOf(reading, row),
  };
}
