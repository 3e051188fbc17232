import { type IrreversibleAct, readIrreversibleActs, readSpending } from '@muster/db';
import type { TeamItem } from '@muster/domain';
import {
  type BriefItem,
  clip,
  type DigestAct,
  digestPage,
  type ItemPlace,
  isStuck,
  type Json,
  type Judged,
  MOST_PAGE_ROWS,
  NAME_BYTES,
  type Need,
  pageOfItems,
  summaryFields,
  viewBriefItem,
  wholeSeconds,
} from '@muster/payload';
import { z } from 'zod';
import { pastMoment } from '../../past/past-moment.ts';
import { idsOf, readCards, readTeamView } from '../../reading/members.ts';
import type { Reading } from '../../reading/read-current.ts';
import { changesSince, costOf } from '../../work/changes.ts';
import { namerFor, readShares } from '../../work/read-items.ts';
import { readTeamWork, type TeamWork } from '../../work/team-work.ts';
import { pageArguments } from '../arguments.ts';
import { defineTool } from '../tool.ts';

const PROSE_BYTES = 200;

const input = z.object({
  since: z.string().default('12h').describe('An age, a time or a position'),
  ...pageArguments,
});

interface List<Item> {
  total: number;
  rows: { key: ItemPlace; item: Item }[];
}

async function listItems(work: TeamWork, items: TeamItem[], after: ItemPlace | undefined): Promise<List<BriefItem>> {
  const page = pageOfItems([items], after);
  const shared = await readShares(
    work,
    page.map(({ item }) => item),
  );
  return {
    total: items.length,
    rows: shared.map((each, index) => ({ key: page[index]?.key as ItemPlace, item: viewBriefItem(each) })),
  };
}

/** The agents that are stuck, then the items that were handed back. */
async function listNeeds(
  work: TeamWork,
  reading: Reading,
  stuck: Judged[],
  items: TeamItem[],
  [shown]: ItemPlace = [0, 0],
): Promise<List<Need>> {
  const nameOf = namerFor(work);
  // An agent that waits for a person already stands for the item that it handed back last.
  const asking = new Set(idsOf(stuck.filter(({ verdict }) => verdict.reason === 'needs_human')));
  const handedBack = items
    .toReversed()
    .filter(({ state, listings }) => state !== 'needs_human' || !asking.delete(listings[0]?.instanceId ?? ''));
  const agents = stuck.slice(shown, shown + MOST_PAGE_ROWS + 1);
  const cards = await readCards(reading, agents);
  const needs = agents.map(({ instanceId, verdict: { activity, reason } }): Need => {
    const { workItem, lastWorkItem } = summaryFields(cards.get(instanceId), 'work');
    const question = activity === 'needs_input' ? cards.get(instanceId)?.notes.question : undefined;
    const key = (workItem ?? (reason === 'needs_human' ? lastWorkItem : undefined))?.key;
    return {
      agent: clip(nameOf(instanceId), NAME_BYTES),
      activity,
      reason,
      key,
      question: clip(question, PROSE_BYTES),
    };
  });
  const from = Math.max(0, shown - stuck.length);
  for (const { item, shares } of await readShares(
    work,
    handedBack.slice(from, from + MOST_PAGE_ROWS + 1 - needs.length),
  )) {
    const agent = clip(shares[0]?.agent ?? '', NAME_BYTES);
    needs.push({ agent, key: item.key, state: item.state, question: clip(shares[0]?.share.item?.detail, PROSE_BYTES) });
  }
  return {
    total: stuck.length + handedBack.length,
    rows: needs.map((item, index) => ({ key: [shown + index + 1, 0], item })),
  };
}

function viewAct(
  { position, at, data, violation, acknowledgedBy, acknowledgerName }: IrreversibleAct,
  agent: string,
): DigestAct {
  return {
    agent: clip(agent, NAME_BYTES),
    kind: data.kind,
    summary: clip(data.summary, PROSE_BYTES),
    ok: data.ok,
    at: wholeSeconds(at),
    position,
    repo: clip(data.repo, NAME_BYTES),
    violation: violation || undefined,
    acknowledgedBy: clip(acknowledgerName ?? acknowledgedBy ?? undefined, NAME_BYTES),
  };
}

/** `team` is the open agents, in attention order. */
async function writeDigest(
  work: TeamWork,
  reading: Reading,
  team: Judged[],
  args: z.infer<typeof input>,
  budget: number,
): Promise<Json<object>> {
  const { db, scope, moment } = reading;
  const after = digestPage.after(args);
  const { position: since, asOf: sinceTime } = await pastMoment(db, work.workspaceId, args.since, 'since');
  const { landed, unlanded, failed, done, handedBack } = await changesSince(work, since);
  const agentIds = idsOf(work.agents);
  const before = after.irreversibleActs?.[0] ?? Number.MAX_SAFE_INTEGER;
  const { total, acts } = await readIrreversibleActs(db, scope, agentIds, {
    after: since,
    before,
    limit: MOST_PAGE_ROWS + 1,
  });
  const nameOf = namerFor(work);
  const lists = {
    needsYou: await listNeeds(work, reading, team.filter(isStuck), handedBack, after.needsYou),
    irreversibleActs: {
      total,
      rows: acts.map((act) => ({ key: [act.position, 0] as ItemPlace, item: viewAct(act, nameOf(act.instanceId)) })),
    },
    landed: await listItems(work, landed, after.landed),
    unlanded: await listItems(work, unlanded, after.unlanded),
    failed: await listItems(work, failed, after.failed),
  };
  const counts = {
    since: wholeSeconds(sinceTime),
    counts: {
      needsYou: lists.needsYou.total,
      irreversibleActs: total,
      landed: landed.length,
      unlanded: lists.unlanded.total,
      failed: lists.failed.total,
      done: done.length,
    },
    ...costOf(await readSpending(db, scope, agentIds, since)),
  };
  return digestPage.write({ moment, counts, lists }, args, budget);
}

export const teamDigest = defineTool({
  name: 'team_digest',
  description:
    'Says what happened while you were away: who needs you, irreversible acts, what landed, did not land or failed, and the cost.',
  input,
  reply: digestPage.reply,
  effect: 'reads',
  run: (args, { workspace, leadId, budget, warnings }) =>
    readTeamWork(workspace, leadId, warnings, async (work, reading) =>
      writeDigest(work, reading, (await readTeamView(reading, leadId)).everyone, args, budget),
    ),
});
