import { z } from 'zod';
import { count, filePath, identifier, inRun, prose, shortName, timestamp } from '../input/fields.ts';
import { LIMITS } from '../limits.ts';
import { sentTree } from '../tree/schema.ts';

const MOST_TIPS = 200;
const MOST_COMMITS = 20;

const pullRequest = z.object({
  number: count,
  url: prose().optional(),
  state: z.enum(['open', 'merged', 'closed']),
  checks: z.enum(['passing', 'failing', 'pending']).optional(),
  /** When the forge was asked, if that was before this event. */
  observedAt: timestamp.optional(),
});

/** A head that one of the agent's snapshots showed, and how far the work up to it has come. */
const tip = z.object({
  head: identifier,
  branch: shortName.optional(),
  stage: z.enum(['committed', 'pushed', 'landed', 'unknown']),
  /** Why the stage is unknown. */
  reason: prose().optional(),
  /** Those that the trunk lacked, newest first. */
  commits: z
    .array(z.object({ id: identifier, subject: prose() }))
    .max(MOST_COMMITS)
    .optional(),
  pr: pullRequest.optional(),
});

export const observedDelivery = z.object({
  ...inRun,
  repo: sentTree.shape.repo,
  /** The checkout no longer exists. */
  gone: z.boolean().optional(),
  /** Every path that is dirty now. Left out where git did not list them all. */
  dirty: z.array(filePath).max(LIMITS.filesPerSnapshot).optional(),
  /** Of the checkout now, as in a snapshot. */
  branch: shortName.optional(),
  head: identifier.optional(),
  unpushed: count.optional(),
  tips: z.array(tip).max(MOST_TIPS).optional(),
});

export type ObservedDelivery = z.infer<typeof observedDelivery>;
