import {
  applyEffects,
  type Checkpoint,
  createFirstTokens,
  type Database,
  DatabaseUnavailable,
  effectsOfStored,
  insertWorkspace,
  lockGeneration,
  restoreEvents,
  restoreHead,
  restorePresence,
  type ViewChanges,
  type WorkspaceAccess,
  writeViews,
} from '@muster/db';
import { noChanges } from '../projection/changes.ts';
import { projectRange } from '../projection/project-range.ts';
import { type EventBatch, ExportReader } from './export-reader.ts';
import { badLine } from './json-lines.ts';

export interface ImportOptions {
  /** Without it, the name that the workspace had. */
  name?: string;
  /** Lets in an event that cannot be decoded, which marks its agent degraded as it did where it came from. */
  keepUnreadable?: boolean;
  onProgress?(done: number, total: number): void;
}

export interface Imported {
  name: string;
  events: number;
  access: WorkspaceAccess;
}

async function store(transaction: Database, workspaceId: number, { events, lines }: EventBatch): Promise<void> {
  const after = (events[0]?.position ?? 0) - 1;
  const repeated = await restoreEvents(transaction, workspaceId, events)
    .then(async (found) => found ?? void (await applyEffects(transaction, workspaceId, effectsOfStored(events))))
    .catch((error: Error) => {
      if (error instanceof DatabaseUnavailable) throw error;
      throw badLine(lines[0] ?? 0, `Postgres refused a line from here to ${lines.at(-1)}: ${error.message}`);
    });
  if (repeated) throw badLine(lines[repeated - after - 1] ?? 0, 'an earlier event of this agent has the same id');
}

async function project(
  db: Database,
  workspaceId: number,
  head: number,
  onDone: (events: number) => void,
): Promise<void> {
  const scope = (await lockGeneration(db, workspaceId, 'live')) as Checkpoint;
  const write = (changes: ViewChanges, events: number): Promise<void> =>
    writeViews(db, scope, changes).then(() => onDone(events));
  for (let position = 0; position < head; ) position = await projectRange({ db, scope, write }, position, head);
  await writeViews(db, scope, noChanges(), head);
}

/** Makes a workspace from an export, with its views, in one transaction: it appears whole or not at all. */
export async function importWorkspace(
  db: Database,
  chunks: AsyncIterable<Buffer>,
  { name: wanted, keepUnreadable = false, onProgress }: ImportOptions = {},
): Promise<Imported> {
  const reader = new ExportReader(chunks, keepUnreadable);
  const header = await reader.header();
  const name = wanted ?? header.workspace;
  return db.transaction().execute(async (transaction) => {
    const workspaceId = await insertWorkspace(transaction, name);
    let steps = 0;
    // Each event is stored and then projected, and each step counts for half of it.
    function onDone(events: number): void {
      steps += events;
      onProgress?.(Math.floor(steps / 2), header.events);
    }
    for (let batch = await reader.events(header); batch.events.length > 0; ) {
      // Postgres stores one batch while the next is parsed. Both must have settled before a rollback.
      const [stored, next] = await Promise.allSettled([store(transaction, workspaceId, batch), reader.events(header)]);
      if (stored.status === 'rejected') throw stored.reason;
      if (next.status === 'rejected') throw next.reason;
      onDone(batch.events.length);
      batch = next.value;
    }
    await restorePresence(transaction, workspaceId, await reader.presence(header));
    await restoreHead(transaction, workspaceId);
    await project(transaction, workspaceId, header.events, onDone);
    onProgress?.(header.events, header.events);
    return { name, events: header.events, access: await createFirstTokens(transaction, workspaceId) };
  });
}
