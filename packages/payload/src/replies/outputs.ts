import { z } from 'zod';
import { activity, caveats, marked, teamHead } from './common.ts';

/** From the narrowest in reach to the widest. Of those that cut anything, the widest is the one to raise first. */
export const LIMITS_ON_OUTPUT = [
  'maxMessages',
  'maxCharsPerMessage',
  'maxCharsPerAgent',
  'maxTotalChars',
  'maxBytes',
] as const;
export type Limit = (typeof LIMITS_ON_OUTPUT)[number];

const message = z.object({
  position: z.int(),
  role: z.string(),
  text: z.string(),
  truncated: marked,
  totalChars: z.int().optional(),
});
export type OutputMessage = z.infer<typeof message>;

export const output = z.object({
  instanceId: z.string(),
  name: z.string(),
  activity,
  reason: z.string().optional(),
  closed: marked,
  question: z.string().optional(),
  runId: z.string().optional(),
  state: z.literal('queued').optional(),
  outcome: z.string().optional(),
  stopReason: z.string().optional(),
  continuedAs: z.string().optional().describe('The run that took up a prompt for it, and has the newer result'),
  reassignedAs: z.string().optional().describe('The goal that carries its work on'),
  messageCount: z.int(),
  totalChars: z.int(),
  truncated: z.boolean(),
  latestAssistantText: z.string().nullable(),
  latestAssistantPosition: z.int().optional(),
  answerPredatesRun: marked,
  answerPruned: marked,
  messages: z.array(message),
  messagesOmitted: z.int().optional(),
});
export type Output = z.infer<typeof output>;

const cuts = { limitedBy: z.enum(LIMITS_ON_OUTPUT).optional(), note: z.string().optional() };

export const agentOutputReply = z.object({ asOf: z.string(), ...caveats, ...cuts, output });

export const outputsReply = teamHead.extend({
  done: z.boolean().optional().describe('Given by a wait. With false, its time ran out and there are no outputs'),
  position: z.int().optional().describe('Given by a wait, for the next one to take as after'),
  ...caveats,
  truncated: z.boolean().optional(),
  ...cuts,
  nextCursor: z.string().optional(),
  outputs: z.array(output).optional(),
});
export type OutputsReply = z.infer<typeof outputsReply>;
