import { lstatSync } from 'node:fs';
import { join } from 'node:path';
import { type DirtyFile, LIMITS } from '@muster/domain';
import { fingerprint } from '../../system/fingerprint.ts';
import { pathOnDisk } from './file-names.ts';
import type { HashCache } from './hash-cache.ts';
import { readStatus } from './porcelain.ts';

/** Leaves room in a request for the other fields and events. */
const PATH_BYTES_PER_SNAPSHOT = LIMITS.requestBytes / 4;
/** Stands for the hash of a deleted file, so that deleting an edited file counts as a change. */
const ABSENT = 'absent';

type Evidence = Pick<DirtyFile, 'hash' | 'modifiedAt'>;

/** As many files as one snapshot may hold, each with its hash and time. Past the deadline a file gets its time alone. */
export async function describeFiles(
  checkout: string,
  files: DirtyFile[],
  cache: HashCache,
  deadline: number,
): Promise<DirtyFile[]> {
  const described: DirtyFile[] = [];
  let pathBytes = 0;
  for (const file of files) {
    pathBytes += Buffer.byteLength(JSON.stringify([file.path, file.from]));
    if (described.length === LIMITS.filesPerSnapshot || pathBytes > PATH_BYTES_PER_SNAPSHOT) break;
    if (Math.max(file.path.length, file.from?.length ?? 0) > LIMITS.pathChars) continue;
    described.push({ ...file, ...(await evidenceFor(pathOnDisk(checkout, file.path), file, cache, deadline)) });
  }
  return described;
}

async function evidenceFor(
  path: string | Buffer,
  file: DirtyFile,
  cache: HashCache,
  deadline: number,
): Promise<Evidence> {
  const evidence: Evidence = {};
  try {
    const stats = lstatSync(path);
    if (stats.isDirectory()) {
      return file.status === 'deleted' ? { hash: ABSENT } : await describeNestedCheckout(String(path), cache, deadline);
    }
    evidence.modifiedAt = stats.mtime.toISOString().replace(/^[+-].*/, '') || undefined;
    evidence.hash = cache.hashOf(path, stats, deadline);
  } catch {
    // Unreadable, or gone since git looked: the file is still listed, with what is known of it.
    if (file.status === 'deleted') evidence.hash = ABSENT;
  }
  return evidence;
}

/** git lists a submodule or a nested repository as one entry, whose own time misses edits inside it. */
async function describeNestedCheckout(dir: string, cache: HashCache, deadline: number): Promise<Evidence> {
  if (Date.now() >= deadline || !lstatSync(join(dir, '.git'), { throwIfNoEntry: false })) return {};
  const status = await readStatus(dir, deadline);
  const files = await describeFiles(dir, status.files, cache, deadline);
  const modifiedAt = files
    .flatMap((file) => file.modifiedAt ?? [])
    .sort()
    .at(-1);
  if (Date.now() >= deadline) return { modifiedAt };
  const contents = files.map((file) => [file.path, file.hash ?? file.modifiedAt]);
  return { modifiedAt, hash: fingerprint(JSON.stringify([status.head, contents])) };
}
