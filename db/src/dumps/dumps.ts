import fs from 'node:fs';
import { join } from 'node:path';
import { freeBytes } from '../connection/disk.ts';
import { runClientTool } from '../launcher/client-tool.ts';
import { clusterMajor } from '../launcher/cluster.ts';

const KEPT = 7;
/** A dump must not be what fills the disk under the database. */
const SPARE_BYTES = 256 * 2 ** 20;
const ABANDONED_AFTER_MS = 60 * 60_000;
const NAME = /^muster-(\d{4}-\d\d-\d\d)T(\d\d)-(\d\d)-(\d\d)Z\.dump$/;

export interface Dump {
  file: string;
  at: number;
}

const folderOf = (dataDir: string): string => join(dataDir, 'dumps');
const failureFile = (dataDir: string): string => join(folderOf(dataDir), 'last-failure.txt');

/** Newest first, by the time in the name, which a copy keeps. One that is dated in the future comes last. */
export function listDumps(dataDir: string, now = Date.now()): Dump[] {
  const folder = folderOf(dataDir);
  const rank = ({ at }: Dump): number => (at > now ? 0 : at);
  return (fs.existsSync(folder) ? fs.readdirSync(folder) : [])
    .filter((name) => NAME.test(name))
    .map((name) => ({ file: join(folder, name), at: Date.parse(name.replace(NAME, '$1T$2:$3:$4Z')) }))
    .sort((a, b) => rank(b) - rank(a));
}

/** Why the last attempt failed, if it did. */
export function lastDumpFailure(dataDir: string): string | undefined {
  return fs.existsSync(failureFile(dataDir)) ? fs.readFileSync(failureFile(dataDir), 'utf8') : undefined;
}

/** Dumps the data folder's running cluster, whole or not at all. Old dumps go only once the new one is on disk. */
export async function takeDump(dataDir: string, url: string, signal?: AbortSignal): Promise<string> {
  const folder = folderOf(dataDir);
  const file = join(folder, `muster-${new Date().toISOString().slice(0, 19).replaceAll(':', '-')}Z.dump`);
  const partial = `${file}.${process.pid}.partial`;
  fs.mkdirSync(folder, { recursive: true, mode: 0o700 });
  try {
    removeAbandoned(folder);
    const [newest] = listDumps(dataDir);
    if (freeBytes(folder) < SPARE_BYTES + (newest ? fs.statSync(newest.file).size : 0))
      throw new Error(`the disk that holds ${folder} is nearly full`);
    fs.writeFileSync(partial, '', { mode: 0o600 });
    await runClientTool('pg_dump', ['--format=custom', `--file=${partial}`], {
      major: clusterMajor(dataDir),
      url,
      signal,
    });
    fs.renameSync(partial, file);
  } catch (error) {
    const failure = `The database could not be dumped: ${(error as Error).message}.`;
    fs.rmSync(partial, { force: true });
    // On a full disk not even this can be written, and the dumps' age has to tell.
    if (!signal?.aborted) await fs.promises.writeFile(failureFile(dataDir), failure).catch(() => {});
    throw new Error(failure);
  }
  for (const old of [
    failureFile(dataDir),
    ...listDumps(dataDir)
      .slice(KEPT)
      .map((dump) => dump.file),
  ])
    fs.rmSync(old, { force: true });
  return file;
}

function removeAbandoned(folder: string): void {
  for (const name of fs.readdirSync(folder).filter((each) => each.endsWith('.partial')))
    if (Date.now() - fs.statSync(join(folder, name)).mtimeMs > ABANDONED_AFTER_MS) fs.rmSync(join(folder, name));
}
