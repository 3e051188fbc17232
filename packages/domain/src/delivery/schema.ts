import { z } from 'zod';
import { count, identifier, inRun, prose, shortName, timestamp } from '../input/fields.ts';
import { LIMITS } from '../limits.ts';
import { dirtyFile, sentTree } from '../tree/schema.ts';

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

const tree = sentTree.shape;

export const observedDelivery = z.object({
  ...inRun,
  repo: tree.repo,
  /** The checkout as it is now, in a snapshot's terms. A look cannot tell who changed a file. */
  files: z
    .array(dirtyFile.omit({ origin: true, runId: true, changedBy: true }))
    .max(LIMITS.filesPerSnapshot)
    .optional(),
  filesOmitted: tree.filesOmitted,
  gone: tree.gone,
  branch: tree.branch,
  head: tree.head,
  unpushed: tree.unpushed,
  discarded: tree.discarded,
  committed: tree.committed,
  tips: z.array(tip).max(MOST_TIPS).optional(),
});

export type ObservedDelivery = z.infer<typeof observedDelivery>;
