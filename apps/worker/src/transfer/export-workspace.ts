import { type Database, inSnapshot, listPresence, readProgress, type Workspace, wholeEvents } from '@muster/db';
import { FORMAT, FORMAT_VERSION, type Header, writeEventLine, writePresenceLine } from './format.ts';

/** The workspace as it is at the start, in pieces of NDJSON. Writers go on meanwhile, and no transaction stays open. */
export async function* exportWorkspace(
  db: Database,
  { id, name }: Pick<Workspace, 'id' | 'name'>,
  onProgress?: (done: number, total: number) => void,
): AsyncGenerator<string> {
  const { head, now, presence } = await inSnapshot(db, async (snapshot) => ({
    ...(await readProgress(snapshot, id)),
    presence: await listPresence(snapshot, id),
  }));
  const header: Header = {
    format: FORMAT,
    version: FORMAT_VERSION,
    workspace: name,
    exportedAt: new Date(now).toISOString(),
    events: head,
    presence: presence.length,
  };
  yield `${JSON.stringify(header)}\n`;
  let written = 0;
  for await (const events of wholeEvents(db, id, { after: 0, upTo: head })) {
    yield events.map(writeEventLine).join('');
    written += events.length;
    onProgress?.(written, head);
  }
  if (written < head)
    throw new Error(`The log lacks ${head - written} of its events; \`muster verify\` names the first.`);
  yield presence.map(writePresenceLine).join('');
}
