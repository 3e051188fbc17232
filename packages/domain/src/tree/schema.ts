import { z } from 'zod';
import { count, filePath, identifier, inRun, prose, shortName, timestamp } from '../input/fields.ts';
import { LIMITS } from '../limits.ts';
import { FILE_STATUSES } from '../state/checkout.ts';

const dirtyFile = z.object({
  path: filePath,
  status: z.enum(FILE_STATUSES),
  hash: identifier.optional(),
  modifiedAt: timestamp.optional(),
  from: filePath.optional(),
});

export const sentTree = z
  .object({
    ...inRun,
    repo: z.object({
      name: shortName,
      githubRepo: shortName.optional(),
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
