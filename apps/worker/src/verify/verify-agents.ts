import {
  type Database,
  eventsByAgent,
  inSnapshot,
  type Progress,
  ReplayedAgent,
  readProgress,
  readViewRows,
  replayAgents,
} from '@muster/db';
import { FOLD_VERSION } from '@muster/domain';
import { addAgentRows, noRows } from '../projection/agent-rows.ts';
import { compareRows } from './compare-rows.ts';
import type { Difference } from './differences.ts';

/** Agents with short pasts are compared together, in one snapshot, up to this many events. */
const GROUP_EVENTS = 2000;

export interface Compared {
  events: number;
  differences: Difference[];
}

export async function comparableProgress(db: Database, workspaceId: number): Promise<Progress> {
  const progress = await readProgress(db, workspaceId);
  if (progress.foldVersion === FOLD_VERSION) return progress;
  throw new Error(
    `The views are of fold version ${progress.foldVersion}, and this release has ${FOLD_VERSION}. Verify with the release that serves, or after \`muster rebuild\`.`,
  );
}

/** The rows may have moved on during the replay, so the snapshot that reads them also reads the events since. */
async function compareGroup(db: Database, from: Progress, ids: string[], replayed: ReplayedAgent[]): Promise<Compared> {
  const agents = new Map(replayed.map((agent) => [agent.instanceId, agent]));
  const live = await inSnapshot(db, async (snapshot) => {
    const now = await comparableProgress(snapshot, from.workspaceId);
    const since = { after: () => from.checkpoint, upTo: now.checkpoint };
    for await (const events of eventsByAgent(snapshot, from.workspaceId, ids, since)) {
      for (const event of events) {
        const agent = agents.get(event.instanceId) ?? new ReplayedAgent(event.instanceId);
        agents.set(event.instanceId, agent);
        agent.take(event);
      }
    }
    return readViewRows(snapshot, now, ids);
  });
  const rows = { ...noRows(), failures: [...agents.values()].flatMap(({ failures }) => failures) };
  for (const agent of agents.values()) addAgentRows(rows, agent.instanceId, agent);
  return { events: replayed.reduce((total, { events }) => total + events, 0), differences: compareRows(live, rows) };
}

/** Compares these agents' live rows with a replay, a few agents at a time. */
export async function* verifyAgents(db: Database, workspaceId: number, ids: string[]): AsyncGenerator<Compared> {
  const from = await comparableProgress(db, workspaceId);
  let [start, events] = [0, 0];
  let group: ReplayedAgent[] = [];
  for await (const agent of replayAgents(db, workspaceId, ids, from.checkpoint)) {
    group.push(agent);
    events += agent.events;
    if (events < GROUP_EVENTS) continue;
    const end = ids.indexOf(agent.instanceId) + 1;
    yield await compareGroup(db, from, ids.slice(start, end), group);
    [start, events, group] = [end, 0, []];
  }
  if (start < ids.length) yield await compareGroup(db, from, ids.slice(start), group);
}
