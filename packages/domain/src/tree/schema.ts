import { z } from 'zod';
import { count, filePath, identifier, inRun, prose, shortName, timestamp } from '../input/fields.ts';
import { LIMITS } from '../limits.ts';
import { FILE_ORIGINS, FILE_STATUSES } from '../state/checkout.ts';

export const dirtyFile = z.object({
  path: filePath,
  status: z.enum(FILE_STATUSES),
  hash: identifier.optional(),
  modifiedAt: timestamp.optional(),
  from: filePath.optional(),
  origin: z.enum(FILE_ORIGINS).optional(),
  /** The run that made an `own` file. */
  runId: identifier.optional(),
  /** The id of the other agent that changed it. */
  changedBy: identifier.optional(),
});

const MOST_COMMITS = 100;

const paths = z.array(filePath).max(LIMITS.filesPerSnapshot);

export const sentTree = z
  .object({
    ...inRun,
    repo: z.object({
      name: shortName,
      githubRepo: shortName.optional(),
      /** Such as `acme/shop`, on a forge that is not GitHub. */
      fullName: shortName.optional(),
      host: shortName.optional(),
      path: filePath.optional(),
    }),
    branch: shortName.optional(),
    head: identifier.optional(),
    unpushed: count.optional(),
    baseline: z.boolean().optional(),
    files: z
      .array(dirtyFile)
      .max(LIMITS.filesPerSnapshot, `holds more than ${LIMITS.filesPerSnapshot} files; count the rest in filesOmitted`)
      .optional(),
    filesOmitted: count.optional(),
    /** The agent works mainly in another checkout. */
    aside: z.boolean().optional(),
    /** The agent has changed this checkout, so that its unpushed commits may be the agent's. */
    worked: z.boolean().optional(),
    gone: z.boolean().optional(),
    /** Files that have stopped being dirty, and are in none of the commits made since the snapshot before. */
    discarded: paths.optional(),
    /** Files that have gone into another commit than `head` since then, oldest commit first. */
    committed: z
      .array(z.object({ head: identifier, paths }))
      .max(MOST_COMMITS)
      .optional(),
    /** HEAD has moved, and not during a call of the agent's alone, so that a new commit may be anyone's. */
    unclaimed: z.boolean().optional(),
    snapshotId: identifier.optional(),
    /** With this, `files` holds only what differs from that snapshot, and `removed` what is no longer dirty. */
    base: identifier.optional(),
    removed: paths.optional(),
    error: prose().optional(),
  })
  .refine((data) => data.files !== undefined || data.error !== undefined, {
    path: ['files'],
    message: 'is missing; send [] for a clean tree, or `error` if git could not be read',
  });

/** `stamp` is `modifiedAt` as sent: a corrected time shifts between snapshots and cannot show that a file is unchanged. */
const storedFile = dirtyFile.extend({ stamp: z.string().optional() });
export const storedTree = z.object({ ...sentTree.shape, files: z.array(storedFile).optional() });

export type DirtyFile = z.infer<typeof dirtyFile>;
export type ReportedFile = z.infer<typeof storedFile>;
export type ReportedTree = z.infer<typeof storedTree>;
