import { ACT_KINDS, agentConfig } from '@muster/domain';
import { z } from 'zod';
import { activity, caveats, marked, teamHead, warningList } from './common.ts';
import type { JsonOf } from './json.ts';
import { DETAILS, LADDER } from './rungs.ts';

export const workItemView = z.object({
  key: z.string(),
  repo: z.string().optional(),
  title: z.string().optional(),
  url: z.string().optional(),
  source: z.string().optional(),
  since: z.string().optional(),
  outcome: z.string().optional(),
});
export type WorkItemView = z.infer<typeof workItemView>;

const pastItemView = workItemView.extend({
  status: z.string(),
  at: z.string(),
  detail: z.string().optional(),
  runId: z.string().optional(),
});
export type PastItemView = z.infer<typeof pastItemView>;

const fileView = z.object({
  path: z.string(),
  class: z.enum(['inProgress', 'leftover', 'unattributed']),
  dirtySince: z.string(),
  lastChangedAt: z.string(),
  runId: z.string().optional(),
  workItem: z.string().optional(),
  changedBy: z.string().optional(),
  inherited: marked,
});
export type FileView = z.infer<typeof fileView>;

const repoView = z.object({
  error: z.string().optional().describe('With this there are no counts: the tree is unknown'),
  dirtyFiles: z.int().optional(),
  inProgress: z.int().optional(),
  leftover: z.int().optional(),
  unattributed: z.int().optional(),
  inherited: z.int().optional(),
  unpushed: z.int().optional(),
  dirtySince: z.string().optional(),
  lastChangedAt: z.string().optional(),
  observedAt: z.string(),
  name: z.string().optional(),
  githubRepo: z.string().optional(),
  path: z.string().optional(),
  host: z.string().optional(),
  branch: z.string().optional(),
  note: z.string().optional(),
  previous: z.object({ dirtyFiles: z.int(), observedAt: z.string() }).optional(),
  files: z.array(fileView).optional(),
  filesOmitted: z.int().optional(),
});
export type RepoView = z.infer<typeof repoView>;

const otherCheckoutView = repoView.pick({
  name: true,
  path: true,
  branch: true,
  error: true,
  dirtyFiles: true,
  inProgress: true,
  leftover: true,
  unattributed: true,
  unpushed: true,
  observedAt: true,
});
export type OtherCheckoutView = z.infer<typeof otherCheckoutView>;

const usageView = z.object({
  inputTokens: z.number().optional(),
  outputTokens: z.number().optional(),
  costUsd: z.number().optional(),
  costEstimated: marked,
  costIncomplete: marked,
});
export type UsageView = z.infer<typeof usageView>;

export const runView = z.object({
  runId: z.string(),
  objective: z.string().optional(),
  startedAt: z.string().optional(),
  endedAt: z.string().optional(),
  outcome: z.string().optional(),
  stopReason: z.string().optional(),
  summary: z.string().optional(),
  continues: z.string().optional(),
  maxIterations: z.int().optional(),
  usage: usageView.optional(),
});
export type RunView = z.infer<typeof runView>;

export const actView = z.object({
  kind: z.enum(ACT_KINDS),
  summary: z.string(),
  ok: z.boolean().nullable(),
  at: z.string(),
  repo: z.string().optional(),
  ref: z.string().optional(),
  number: z.int().optional(),
  url: z.string().optional(),
  command: z.string().optional(),
  irreversible: marked,
  violation: marked,
  acknowledged: marked,
});
export type ActView = z.infer<typeof actView>;

const orderView = z.object({
  orderId: z.string(),
  kind: z.enum(['goal', 'prompt']),
  runId: z.string().optional(),
  workItem: z.string().optional(),
  text: z.string().optional(),
  at: z.string(),
  awaitsResume: marked.describe('Its conversation has ended, and no other will be given it'),
});
export type OrderView = z.infer<typeof orderView>;

const connectivityView = z.object({
  lastContactAt: z.string().nullish(),
  heartbeatSeconds: z.number().optional(),
  host: z.string().optional(),
  engine: z.string().optional(),
  version: z.string().optional(),
  orders: z.string().optional(),
});
export type ConnectivityView = z.infer<typeof connectivityView>;

const statusEntry = z.object({
  instanceId: z.string(),
  name: z.string(),
  activity,
  reason: z.string().optional(),
  question: z.string().optional(),
  until: z.string().optional(),
  step: z.string().optional(),
  note: z.string().optional(),
  canWork: z.boolean(),
  quietMinutes: z.int().optional(),
  detail: z.enum([...LADDER, 'name']),
  supervisorId: z.string().optional(),

  workItem: workItemView.nullish(),
  lastWorkItem: workItemView.optional(),
  buckets: z.record(z.string(), z.int().optional()).optional(),
  workCount: z.int().optional(),
  work: z.array(pastItemView).optional(),
  workOmitted: z.int().optional(),

  latest: z.string().optional(),
  mentions: z.array(z.string()).optional(),
  lastRun: z.object({ outcome: z.string(), endedAt: z.string().optional() }).optional(),
  runsCount: z.int().optional(),
  runs: z.array(runView).optional(),
  runsOmitted: z.int().optional(),

  repo: repoView.nullish(),
  otherCheckouts: z.array(otherCheckoutView).optional(),
  otherCheckoutsOmitted: z.int().optional(),
  conversation: z.enum(['open', 'ended']).optional(),

  irreversibleActs: z.int().optional(),
  lastAct: actView.pick({ kind: true, ok: true }).optional(),
  violations: z.int().optional(),
  actsCount: z.int().optional(),
  acts: z.array(actView).optional(),
  actsOmitted: z.int().optional(),

  mergeAuthority: z.enum([...agentConfig.shape.mergeAuthority.unwrap().options, 'unset']).optional(),
  config: agentConfig.optional(),

  connectivity: connectivityView.optional(),

  orders: z.array(orderView).optional().describe('Not yet accepted, oldest first'),
  ordersOmitted: z.int().optional(),
  background: z.array(z.string()).optional().describe('Commands still running when its last turn ended'),
  backgroundOmitted: z.int().optional(),
  stopRequestedAt: z.string().optional(),
  warnings: warningList,
  iteration: z.int().optional(),
  usage: usageView.extend({ run: usageView.optional() }).optional().describe('Of all runs; run is the open one'),
});
/** One subordinate. */
export type StatusEntry = z.infer<typeof statusEntry>;
/** What one renderer adds to an entry. */
export type EntryFields = Partial<StatusEntry>;

export const FLAGS = ['irreversibleActs', 'violations', 'leftover', 'warnings'] as const;
export type Flag = (typeof FLAGS)[number];

const flaggedAgents = z.object({ irreversibleActs: z.array(z.string()), violations: z.array(z.string()) });
export type FlaggedAgents = z.infer<typeof flaggedAgents>;

export const statusReply = teamHead.extend({
  closed: z.int().optional().describe('Closed and retired subordinates, which total leaves out. Not given with asOf'),
  coverage: z.object({
    detailLevel: z.enum(DETAILS),
    detailFor: z.int(),
    of: z.int(),
    matched: z.int().optional(),
    note: z.string(),
  }),
  flagged: z.record(z.enum(FLAGS), z.int()),
  flaggedAgents: flaggedAgents.optional(),
  position: z.int(),
  ...caveats,
  nextCursor: z.string().optional(),
  legend: z.string(),
  lines: z.array(z.string()).optional().describe('On a first page, the agents that have no entry'),
  linesOmitted: z.int().optional(),
  subordinates: z.array(z.union([statusEntry, z.string().describe('With detail=line')])),
});
export type StatusReply<Entry = StatusEntry> = Omit<z.infer<typeof statusReply>, 'subordinates'> & {
  subordinates: Entry[];
};
export type StatusJson = JsonOf<typeof statusReply>;

export const listReply = teamHead.extend({
  nextCursor: z.string().optional(),
  note: z.string().optional(),
  ...caveats,
});
