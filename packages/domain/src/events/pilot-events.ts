import { z } from 'zod';
import { ACT_KINDS } from '../acts/kinds.ts';
import { LIMITS } from '../limits.ts';
import { count, identifier, label, prose, timestamp } from './fields.ts';

const inRun = { runId: identifier.optional() };
const path = label(LIMITS.pathChars);
const place = label(256);

export const workKey = label(LIMITS.idChars);
export const workOutcome = z.enum(['done', 'failed', 'blocked', 'needs_human', 'cancelled']);
export const workItemRef = z.object({ key: workKey, title: prose().optional(), url: prose().optional() });

const workItem = z.object({
  ...inRun,
  ...workItemRef.shape,
  repo: place.optional(),
  source: z.enum(['declared', 'prompt', 'branch', 'command']).optional(),
});

const dirtyFile = z.object({
  path,
  status: z.enum(['modified', 'added', 'deleted', 'renamed', 'untracked', 'conflicted']),
  hash: identifier.optional(),
  modifiedAt: timestamp.optional(),
  from: path.optional(),
});

const tree = z
  .object({
    ...inRun,
    repo: z.object({ name: place, githubRepo: place.optional(), host: place.optional(), path: path.optional() }),
    branch: place.optional(),
    head: identifier.optional(),
    unpushed: count.optional(),
    baseline: z.boolean().optional(),
    files: z
      .array(dirtyFile)
      .max(LIMITS.filesPerSnapshot, `holds more than ${LIMITS.filesPerSnapshot} files; count the rest in filesOmitted`)
      .optional(),
    filesOmitted: count.optional(),
    error: prose().optional(),
  })
  .refine((data) => data.files !== undefined || data.error !== undefined, {
    path: ['files'],
    message: 'is missing; send [] for a clean tree, or `error` if git could not be read',
  });

/** The `data` of each event that a Pilot may report. */
export const pilotEventData = {
  'agent.connected': z.object({
    ...inRun,
    host: place.optional(),
    engine: place.optional(),
    version: place.optional(),
    actsAsLead: z.boolean().optional(),
    /** How orders reach it: at once, at its next hook, or not at all. */
    orders: z.enum(['loop', 'hooks', 'none']).optional(),
    /** False where the engine gives no such figure, so that a limit on it cannot hold. */
    reportsCost: z.boolean().optional(),
    reportsTokens: z.boolean().optional(),
    /** False where no hook sees its commands before they run. */
    enforcesAuthority: z.boolean().optional(),
  }),
  'agent.disconnected': z.object({ ...inRun, reason: prose().optional() }),
  'run.started': z.object({
    runId: identifier,
    objective: prose(),
    maxIterations: count.optional(),
    continues: identifier.optional(),
  }),
  'run.progressed': z.object({
    ...inRun,
    iteration: count.optional(),
    note: prose().optional(),
    command: prose().optional(),
    ok: z.boolean().optional(),
  }),
  'run.paused': z.object({
    ...inRun,
    reason: z.enum(['permission', 'question', 'rate_limit', 'other']),
    question: prose().optional(),
    until: timestamp.optional(),
  }),
  'run.resumed': z.object(inRun),
  'run.ended': z.object({
    ...inRun,
    outcome: z.enum(['completed', 'failed', 'cancelled', 'needs_human']),
    stopReason: prose().optional(),
    summary: prose().optional(),
  }),
  'work.queued': workItem,
  'work.started': workItem,
  'work.finished': z.object({ ...inRun, key: workKey, outcome: workOutcome, detail: prose().optional() }),
  'tree.observed': tree,
  'act.recorded': z.object({
    ...inRun,
    kind: z.enum(ACT_KINDS),
    summary: prose(),
    ok: z.boolean().nullable(),
    command: prose().optional(),
    irreversible: z.boolean().optional(),
    /** The push landed on the trunk; for `push.force`, whose kind does not say. */
    trunk: z.boolean().optional(),
  }),
  'message.recorded': z.object({
    ...inRun,
    role: z.enum(['user', 'assistant', 'tool']),
    text: prose(LIMITS.messageChars),
  }),
  'usage.reported': z.object({
    ...inRun,
    inputTokens: count.optional(),
    outputTokens: count.optional(),
    costUsd: z.number().min(0).max(1e9).optional(),
  }),
  'order.accepted': z.object({ ...inRun, orderId: identifier }),
};

export type PilotEventType = keyof typeof pilotEventData;
export type PilotData<Type extends PilotEventType> = z.infer<(typeof pilotEventData)[Type]>;

/** An event as a Pilot sends it. */
export type PilotEvent = {
  [Type in PilotEventType]: { type: Type; data: PilotData<Type>; id?: string; at?: string };
}[PilotEventType];

export type WorkItemRef = z.infer<typeof workItemRef>;
export type DirtyFile = z.infer<typeof dirtyFile>;
