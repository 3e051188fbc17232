import fs from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { sql } from 'kysely';
import { openDatabase } from '../connection/open-database.ts';
import { runClientTool } from '../launcher/client-tool.ts';
import { clusterFolder, urlFile } from '../launcher/cluster.ts';
import { clearLeftover } from '../launcher/leftover.ts';
import { folderInUse, tryLock } from '../launcher/lock.ts';
import { reachLocalPostgres } from '../launcher/start.ts';
import { migrate } from '../migrations/migrate.ts';

export interface RestoredWorkspace {
  name: string;
  events: number;
  lastEventAt: Date | null;
}

/** Enough to tell Muster's dump from another program's, or from one of a few tables. */
const TABLES = [
  'migrations',
  'workspaces',
  'log_heads',
  'events',
  'messages',
  'agents',
  'orders',
  'tokens',
  'generations',
];

async function requireMusterDump(file: string): Promise<void> {
  const found = fs.statSync(file, { throwIfNoEntry: false });
  if (!found?.isFile()) throw new Error(found ? 'it is not a file' : 'there is no such file');
  const start = await text(fs.createReadStream(file, { end: 63 }));
  if (start.includes('muster-export')) throw new Error('it is an export, which `muster import` reads');
  if (!start.startsWith('PGDMP')) throw new Error('it is not a dump made by Muster or by `pg_dump --format=custom`');
  const contents = await runClientTool('pg_restore', ['--list', file]);
  const lacking = TABLES.find(
    (table) => !['TABLE', 'TABLE DATA'].every((kind) => contents.includes(` ${kind} public ${table} `)),
  );
  if (lacking)
    throw new Error(
      `it is not a whole dump of Muster's database, since it lacks the table public.${lacking} or its rows`,
    );
}

function requireNoDatabase(dataDir: string): void {
  if (fs.existsSync(clusterFolder(dataDir)))
    throw new Error(
      `${dataDir} has a database already. Give another --data-dir, or stop the server and move ${clusterFolder(dataDir)} away`,
    );
}

async function describeWorkspaces(url: string): Promise<RestoredWorkspace[]> {
  const db = openDatabase(url, { poolSize: 1, statementTimeoutMs: 0 });
  try {
    const { rows } = await sql<RestoredWorkspace & { head: number | null }>`
      select name, (select position from log_heads where workspace_id = w.id) as head, log.*
      from workspaces w,
        lateral (select count(*) as events, max(recorded_at) as "lastEventAt" from events where workspace_id = w.id) log
      order by w.id`.execute(db);
    const broken = rows.find(({ head, events }) => head !== events);
    if (broken) throw new Error(`the log of the workspace ${broken.name} is not whole`);
    await sql`analyze`.execute(db);
    return rows;
  } finally {
    await db.destroy();
  }
}

async function restoreInto(staging: string, file: string, signal?: AbortSignal): Promise<RestoredWorkspace[]> {
  const { url, stop } = await reachLocalPostgres(staging);
  try {
    const whole = ['--single-transaction', '--no-owner', '--no-privileges', '--dbname=postgres'];
    await runClientTool('pg_restore', [...whole, file], { url, signal });
    await migrate(url);
    return await describeWorkspaces(url);
  } finally {
    await stop();
  }
}

async function restoreAside(dataDir: string, file: string, signal?: AbortSignal): Promise<RestoredWorkspace[]> {
  const staging = join(dataDir, 'restoring');
  const removeStaging = (): void => fs.rmSync(staging, { recursive: true, force: true, maxRetries: 10 });
  const release = tryLock(dataDir, 'command');
  if (!release) throw folderInUse(dataDir);
  try {
    requireNoDatabase(dataDir);
    if (fs.existsSync(clusterFolder(staging))) await clearLeftover(clusterFolder(staging));
    removeStaging();
    const workspaces = await restoreInto(staging, file, signal);
    signal?.throwIfAborted();
    // A folder has a database only once the second of these is done.
    fs.renameSync(urlFile(staging), urlFile(dataDir));
    fs.renameSync(clusterFolder(staging), clusterFolder(dataDir));
    return workspaces;
  } finally {
    removeStaging();
    release();
  }
}

/** Makes the data folder's cluster from a dump. It is built aside, and moved in only when it is whole and migrated. */
export async function restoreDump(dataDir: string, file: string, signal?: AbortSignal): Promise<RestoredWorkspace[]> {
  const wasThere = fs.existsSync(dataDir);
  try {
    await requireMusterDump(file);
    requireNoDatabase(dataDir);
    return await restoreAside(dataDir, file, signal);
  } catch (error) {
    if (!wasThere && fs.existsSync(dataDir) && fs.readdirSync(dataDir).join() === 'lock')
      fs.rmSync(dataDir, { recursive: true });
    const cause = signal?.aborted ? 'it was interrupted' : (error as Error).message.replace(/\.$/, '');
    throw new Error(`${file} was not restored: ${cause}. Nothing was changed.`);
  }
}
