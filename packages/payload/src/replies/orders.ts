import { z } from 'zod';
import { wait } from './backlog.ts';
import { activity, caveats, marked, warningList } from './common.ts';
import { actView, runView, workItemView } from './status.ts';

export const delegationReply = runView.extend({
  instanceId: z.string().optional().describe('Absent while any Pilot may take it'),
  repo: z.string().optional(),
  state: z.string(),
  activity: activity.optional().describe('Absent for a goal in the backlog'),
  reason: z.string().optional(),
  waitingFor: wait.shape.waitingFor,
  waitingForOmitted: z.int().optional(),
  noPilot: wait.shape.noPilot,
  closed: marked,
  continuedAs: z.string().optional().describe('The run that took up a prompt for it'),
  reassignedAs: z.string().optional().describe('The goal that carries its work on'),
  question: z.string().optional(),
  iteration: z.int().optional(),
  stopRequestedAt: z.string().optional(),
  workItem: workItemView.extend({ laterRunId: z.string().optional() }).nullish(),
  actsCount: z.int().optional(),
  acts: z.array(actView).optional(),
  actsOmitted: z.int().optional(),
  treeChanges: z
    .object({
      filesCount: z.int().optional(),
      filesAtLeast: z.int().optional().describe('In place of filesCount, where not all were kept'),
      files: z.array(z.string()).optional(),
      filesOmitted: z.int().optional(),
      note: z.string(),
    })
    .optional(),
  messageCount: z.int().optional(),
  note: z.string(),
  asOf: z.string(),
  position: z.int().optional(),
  ...caveats,
});
export type DelegationReply = z.infer<typeof delegationReply>;

const skipped = z.object({ instanceId: z.string(), name: z.string(), reason: z.string() });
export type Skipped = z.infer<typeof skipped>;

export const closedReply = z.object({
  closed: z.array(z.string()),
  closedOmitted: z.int().optional(),
  skipped: z.array(skipped),
  skippedOmitted: z.int().optional(),
  warnings: warningList,
});
