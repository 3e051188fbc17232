import { LIMITS, resolveName, storable } from '@muster/domain';
import {
  countItems,
  delivery,
  type Json,
  MOST_PAGE_ROWS,
  pageOfItems,
  selectItems,
  viewBriefItem,
  viewStory,
  type WholeItem,
  workPage,
  workState,
} from '@muster/payload';
import { z } from 'zod';
import { pastMoment } from '../../past/past-moment.ts';
import { readPastWork } from '../../work/past-work.ts';
import { type QueuedWork, queuedItems, readQueuedWork, showGoal } from '../../work/queued-work.ts';
import { namerFor, readShares, readStory } from '../../work/read-items.ts';
import { readTeamWork, type TeamWork } from '../../work/team-work.ts';
import { agentRef, pageArguments } from '../arguments.ts';
import { defineTool } from '../tool.ts';

/** About what the counts, the warnings and the legend take. */
const FRAME_BYTES = 1800;
const LEAST_ITEM_BYTES = 100;
const MOST_STORIES = 5;

const name = z.string().trim().min(1).max(LIMITS.proseChars).overwrite(storable).optional();

const input = z.object({
  key: name.describe('Show this item whole, such as #12'),
  repo: name,
  state: z.array(workState).optional(),
  delivery: z.array(delivery).optional(),
  has: z.enum(['unlanded']).optional().describe('Work that nobody is on and has not landed'),
  instanceId: agentRef.optional(),
  since: z.string().optional().describe('An age such as 12h, a time or a position'),
  asOf: z.string().optional(),
  ...pageArguments,
});

async function writeWork(
  work: TeamWork,
  args: z.infer<typeof input>,
  budget: number,
  goals: QueuedWork[] = [],
): Promise<Json<object>> {
  const after = workPage.after(args).items;
  const since = args.since === undefined ? undefined : await pastMoment(work.db, work.workspaceId, args.since, 'since');
  const agent = args.instanceId === undefined ? undefined : resolveName(args.instanceId, work.agents, true);
  const { items: queued, goalOf } = queuedItems(work.items, goals);
  const { counts, page } = work.items.including(queued, () => {
    const shelves = selectItems(work.items, { ...args, instanceId: agent?.instanceId, since: since?.position });
    const most = Math.min(MOST_PAGE_ROWS, budget / LEAST_ITEM_BYTES);
    return { counts: countItems(shelves), page: pageOfItems(shelves, after, most) };
  });
  const room = (budget - FRAME_BYTES) / Math.min(page.length, MOST_STORIES);
  const shared = await readShares(
    work,
    page.map(({ item }) => item),
  );
  const nameOf = namerFor(work);
  const views: WholeItem[] = [];
  for (const each of shared) {
    const isWhole = args.key !== undefined && views.length < MOST_STORIES;
    const view = isWhole ? viewStory(await readStory(work, each), room) : viewBriefItem(each);
    const goal = goalOf.get(each.item.id);
    views.push(goal ? showGoal(view, goal, goal.instanceId && nameOf(goal.instanceId)) : view);
  }
  const rows = page.map(({ key }, index) => ({ key, item: views[index] as WholeItem }));
  return workPage.write({ moment: work.moment, counts, lists: { items: { total: counts.total, rows } } }, args, budget);
}

export const workStatus = defineTool({
  name: 'work_status',
  description:
    'Shows work by issue: its reported state, how far it was seen to get (up to landed), its pull request, last test, agents and cost. Call it for "what is finished but not merged" and "what did #4 cost".',
  input,
  reply: workPage.reply,
  effect: 'reads',
  run(args, { workspace, leadId, budget, warnings, signal }) {
    const { asOf } = args;
    if (asOf === undefined)
      return readTeamWork(workspace, leadId, warnings, async (work, reading) =>
        writeWork(work, args, budget, await readQueuedWork(reading, leadId)),
      );
    return readPastWork(workspace, { asOf, leadId, signal }, (work, goals) =>
      writeWork(
        {
          ...work,
          moment: {
            ...work.moment,
            warnings: [...work.moment.warnings.filter(({ code }) => code !== 'replayed'), ...warnings],
          },
        },
        args,
        budget,
        goals,
      ),
    );
  },
});
