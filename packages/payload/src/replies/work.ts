import { ACT_KINDS, DELIVERIES, WORK_STATUSES } from '@muster/domain';
import { z } from 'zod';
import { wait } from './backlog.ts';
import { activity, type caveats, marked } from './common.ts';

export const workState = z.enum(WORK_STATUSES);
export const delivery = z.enum(DELIVERIES);

const omitted = z.int().optional();
const text = z.string().optional();

const cost = {
  costUsd: z.number().optional(),
  costEstimated: marked,
  costIncomplete: marked,
};

const pullRequest = z.object({
  number: z.int().optional(),
  url: text,
  /** Left out where the work has landed since it was last seen open. */
  state: z.enum(['open', 'merged', 'closed']).optional(),
  checks: z.enum(['passing', 'failing', 'pending']).optional(),
  observedAt: z.string(),
});

const act = z.object({
  agent: z.string(),
  kind: z.enum(ACT_KINDS),
  summary: z.string(),
  ok: z.boolean().nullable(),
  at: z.string(),
  violation: marked,
});

const briefItem = z.object({
  key: z.string(),
  repo: text,
  title: text,
  state: workState,
  /** What its agent said of an outcome that needs attention. */
  detail: text,
  delivery,
  /** Why the delivery is unknown, though files were changed. */
  note: text,
  /** When the work that has not landed was last seen. */
  observedAt: text,
  agents: z.array(z.string()),
  agentsOmitted: omitted,
  branch: text,
  pr: pullRequest.optional(),
  lastCheck: z.object({ command: z.string(), ok: z.boolean().nullable(), at: z.string(), outdated: marked }).optional(),
  inputTokens: z.int().optional(),
  outputTokens: z.int().optional(),
  ...cost,
  updatedAt: z.string(),
});

export const wholeItem = briefItem.extend({
  /** Of the goal that a queued item waits as. */
  runId: text,
  ...wait.partial().shape,
  waitingForOmitted: omitted,
  url: text,
  /** `inputTokens` includes the cached ones. */
  models: z
    .array(
      z.object({
        model: z.string(),
        inputTokens: z.int(),
        outputTokens: z.int(),
        cacheReadTokens: z.int().optional(),
        cacheWriteTokens: z.int().optional(),
      }),
    )
    .optional(),
  modelsOmitted: omitted,
  runs: z
    .array(
      z.object({
        runId: z.string(),
        agent: z.string(),
        objective: text,
        startedAt: text,
        endedAt: text,
        outcome: text,
        reason: text,
        costUsd: z.number().optional(),
      }),
    )
    .optional(),
  runsOmitted: omitted,
  checkouts: z
    .array(
      z.object({
        agent: z.string(),
        name: z.string(),
        host: text,
        path: text,
        branch: text,
        uncommitted: z.array(z.string()).optional(),
        uncommittedOmitted: omitted,
        gone: marked,
        observedAt: z.string(),
      }),
    )
    .optional(),
  checkoutsOmitted: omitted,
  branches: z
    .array(
      z.object({
        branch: text,
        head: text,
        delivery,
        reason: text,
        pr: pullRequest.optional(),
        observedAt: z.string(),
      }),
    )
    .optional(),
  branchesOmitted: omitted,
  files: z.array(z.string()).optional(),
  moreFiles: marked,
  commits: z.array(z.object({ id: z.string(), subject: text })).optional(),
  commitsOmitted: omitted,
  acts: z.array(act).optional(),
  actsOmitted: omitted,
  questions: z.array(z.object({ agent: z.string(), question: z.string(), at: z.string() })).optional(),
  questionsOmitted: omitted,
  lastAnswer: z.object({ agent: z.string(), runId: z.string(), text: z.string() }).optional(),
});

const digestAct = act.extend({ position: z.int(), repo: text, acknowledgedBy: text });

/** An agent that cannot go on, or an item that was handed back. */
const need = z.object({
  agent: z.string(),
  activity: activity.optional(),
  reason: text,
  key: text,
  state: workState.optional(),
  question: text,
});

export type BriefItem = z.infer<typeof briefItem>;
export type WholeItem = z.infer<typeof wholeItem>;
export type DigestAct = z.infer<typeof digestAct>;
export type Need = z.infer<typeof need>;
export type PullRequestView = z.infer<typeof pullRequest>;

export const workCounts = {
  total: z.int(),
  counts: z.partialRecord(workState, z.int()),
  deliveries: z.partialRecord(delivery, z.int()),
};

export const digestCounts = {
  since: z.string(),
  counts: z.record(z.enum(['needsYou', 'irreversibleActs', 'landed', 'unlanded', 'failed', 'done']), z.int()),
  ...cost,
};

export const digestLists = {
  needsYou: need,
  irreversibleActs: digestAct,
  landed: briefItem,
  unlanded: briefItem,
  failed: briefItem,
};

type PageOf<Counts extends z.ZodRawShape, Lists extends z.ZodRawShape> = z.infer<
  z.ZodObject<Counts & typeof caveats>
> & {
  [Name in keyof Lists]: z.infer<Lists[Name]>[];
} & { [Name in keyof Lists & string as `${Name}Omitted`]?: number } & {
  asOf: string;
  position: number;
  nextCursor?: string;
};

export type WorkReply = PageOf<typeof workCounts, { items: typeof wholeItem }>;
export type DigestReply = PageOf<typeof digestCounts, typeof digestLists>;
