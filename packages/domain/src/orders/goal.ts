import { z } from 'zod';
import { count } from '../input/fields.ts';
import { workItemRef } from '../work/events.ts';

/** Where another agent left the work that a goal carries on. */
export const handover = z.object({
  from: z.string(),
  name: z.string(),
  host: z.string().optional(),
  path: z.string().optional(),
  branch: z.string().optional(),
  head: z.string().optional(),
  unpushed: count.optional(),
  files: z.array(z.string()),
  filesOmitted: count.optional(),
  commits: z.array(z.string()),
  answer: z.string().optional(),
});
export type Handover = z.infer<typeof handover>;

/** An item that a goal waited for, and where its work is. */
export const awaited = z.object({
  key: z.string(),
  branch: z.string().optional(),
  landed: z.boolean().optional(),
  uncommitted: z.boolean().optional(),
});
export type Awaited = z.infer<typeof awaited>;

/** What a goal is, whether it waits in the backlog or in an inbox. */
export const goalTerms = z.object({
  objective: z.string(),
  workItem: workItemRef.optional(),
  maxIterations: count.optional(),
  batch: z.string().optional(),
  idempotencyKey: z.string().optional(),
  /** The repository that it was delegated to. */
  repo: z.string().optional(),
  handover: handover.optional(),
  after: z.array(awaited).optional(),
});
export type GoalTerms = z.infer<typeof goalTerms>;
