import {
  type Database,
  type IndexEntry,
  indexEvents,
  READ_BYTES,
  readEventsAt,
  type Scope,
  type ViewChanges,
} from '@muster/db';
import { agentsOf, byAgent, changesOf, inParts, PART_EVENTS } from './changes.ts';

/**
 * An agent is rendered once a range. A longer one would read the log's pages from disk again for each agent, and leave
 * more events between the states that a read of the past starts from.
 */
const RANGE_EVENTS = 100_000;
/** One part is folded while Postgres reads or writes the other. */
const PARTS_AT_ONCE = 2;

/** Only a newer worker may pass such an event, so a rebuild waits for one. */
export class NewerEvent extends Error {}

export interface Bulk {
  db: Database;
  scope: Scope;
  /** `events` is how many events of the log the changes stand for. */
  write(changes: ViewChanges, events: number): Promise<void>;
}

/** How many of these events are read at once. */
function countOneRead(entries: IndexEntry[]): number {
  let bytes = 0;
  let count = 0;
  while (count < Math.min(entries.length, PART_EVENTS) && bytes < READ_BYTES) bytes += entries[count++]?.bytes ?? 0;
  return count;
}

async function projectPart({ db, scope, write }: Bulk, entries: IndexEntry[]): Promise<void> {
  while (entries.length > 0) {
    const events = await readEventsAt(db, scope.workspaceId, entries.splice(0, countOneRead(entries)));
    const agents = await agentsOf(db, scope, byAgent(events));
    // Parts are written before the checkpoint moves, so after a crash some agents are ahead of it.
    for (const agent of agents)
      agent.events = agent.events.filter(({ position }) => position > agent.replay.state.core.changedAt);
    await write(await changesOf(db, scope, agents), events.length);
  }
}

/**
 * Projects the next range of a long log, agent by agent, into a generation that nobody reads yet. Gives the position
 * that it reached, where the caller then sets the checkpoint.
 */
export async function projectRange(bulk: Bulk, after: number, head: number): Promise<number> {
  // Equal ranges, since a short last one would cost nearly as much as a whole one.
  const ranges = Math.max(1, Math.round((head - after) / RANGE_EVENTS));
  const upTo = after + Math.ceil((head - after) / ranges);
  const { agents, firstNewer } = await indexEvents(bulk.db, bulk.scope.workspaceId, after, upTo);
  if (firstNewer === after + 1)
    throw new NewerEvent(`The event at position ${firstNewer} is from a newer Muster. Upgrade this one.`);
  if (firstNewer <= upTo) return projectRange(bulk, after, firstNewer - 1);

  const parts = inParts(agents);
  const errors: unknown[] = [];
  async function takeParts(): Promise<void> {
    for (let part = parts.pop(); part && errors.length === 0; part = parts.pop())
      await projectPart(bulk, part.flat()).catch((error) => errors.push(error));
  }
  await Promise.all(Array.from({ length: PARTS_AT_ONCE }, takeParts));
  if (errors.length > 0) throw errors[0];
  return upTo;
}
