import { z } from 'zod';
import { Page } from '../budget/page.ts';
import { digestCounts, digestLists, wholeItem, workCounts } from '../replies/work.ts';

const place = z.tuple([z.int(), z.int()]);

const ITEM_RULES = [
  'state is what an agent reported; delivery is what was observed of the least advanced part of the work, as of observedAt.',
  'done is not landed. none: no change seen. unknown: no evidence, so do not guess.',
  'unlanded: work seen, not landed, and nobody on it; it leaves out unknown, so also try work_status delivery=unknown.',
  'An outdated lastCheck ran before the last change.',
  'No costUsd is unknown, not free; costEstimated: from list prices; costIncomplete: some tokens have no price.',
];

export const workPage = new Page({
  counts: workCounts,
  lists: { items: wholeItem },
  key: place,
  legend: [
    'total, counts and deliveries are of the items that match.',
    ...ITEM_RULES,
    'A queued item with a reason is in the backlog; check_delegation with its runId explains.',
    'Call with key for one item whole.',
  ],
});

export const digestPage = new Page({
  counts: digestCounts,
  lists: digestLists,
  key: place,
  legend: [
    'needsYou is as of now; all else is what changed after since. work_status has=unlanded gives older work too.',
    'Tell the owner of irreversible acts, even acknowledged ones; ok null may not have happened.',
    ...ITEM_RULES,
  ],
});
