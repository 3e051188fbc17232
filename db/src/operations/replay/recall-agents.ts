import { AgentReplay, type Decoded, eraOf, FOLD_VERSION, Refusal } from '@muster/domain';
import type { Database } from '../../connection/open-database.ts';
import { foldBatch } from '../../views/fold-batch.ts';
import { type Progress, readProgress } from '../../views/read-progress.ts';
import { eventsByAgent } from './events-by-agent.ts';
import { decodeKnown } from './replay-agents.ts';
import { readPastFacts, readPastFactsUnder, readSavedStates } from './saved-states.ts';

/** Both are small, since the API's thread answers nobody else while it reads a group's states or folds a batch. */
const GROUP_AGENTS = 25;
const BATCH_EVENTS = 250;

export interface Recall {
  upTo: number;
  /** How the keys begin of the facts that the caller will read. */
  keys?(instanceId: string): string[];
  signal?: AbortSignal;
}

async function recallGroup(
  db: Database,
  live: Progress,
  instanceIds: string[],
  { upTo, keys, signal }: Recall,
): Promise<Map<string, AgentReplay>> {
  // What another release saved is of no use, so until the rebuild is done every agent is replayed from its start.
  const saved = await readSavedStates(db, live, live.foldVersion === FOLD_VERSION ? instanceIds : [], upTo);
  const replays = new Map(instanceIds.map((instanceId) => [instanceId, new AgentReplay(saved.get(instanceId))]));
  const eras = new Map([...saved].map(([instanceId, state]) => [instanceId, eraOf(state)]));
  const wanted = [...eras].flatMap(
    ([instanceId, era]) => keys?.(instanceId).map((key) => ({ instanceId, key, era })) ?? [],
  );
  for (const { instanceId, key, fact } of await readPastFactsUnder(db, live, wanted))
    replays.get(instanceId)?.facts.set(key, fact);
  const after = (instanceId: string): number => saved.get(instanceId)?.core.changedAt ?? 0;
  const range = { after, upTo, batchEvents: BATCH_EVENTS };
  for await (const events of eventsByAgent(db, live.workspaceId, instanceIds, range)) {
    if (signal?.aborted) throw new Refusal('not_ready', 'The replay was interrupted. Try again.');
    const batch: { instanceId: string; replay: AgentReplay; events: Decoded[] }[] = [];
    for (const event of events) {
      const { instanceId } = event;
      if (batch.at(-1)?.instanceId !== instanceId)
        batch.push({ instanceId, replay: replays.get(instanceId) as AgentReplay, events: [] });
      batch.at(-1)?.events.push(decodeKnown(event));
    }
    await foldBatch(db, live, batch, (_db, _scope, refs) =>
      readPastFacts(
        db,
        live,
        refs.map(({ instanceId, key }) => ({ instanceId, key, era: eras.get(instanceId) ?? 0 })),
      ),
    );
  }
  return replays;
}

/**
 * Each of these agents that had an event by the position, as it was then. A replay starts from the agent's last saved
 * state, so its cost does not grow with the log. It holds only the facts that it has read, and those asked for.
 */
export async function* recallAgents(
  db: Database,
  workspaceId: number,
  instanceIds: string[],
  recall: Recall,
): AsyncGenerator<[instanceId: string, replay: AgentReplay]> {
  let live = await readProgress(db, workspaceId);
  for (let start = 0; start < instanceIds.length; ) {
    const group = await recallGroup(db, live, instanceIds.slice(start, start + GROUP_AGENTS), recall);
    const { generation } = live;
    live = await readProgress(db, workspaceId);
    // A rebuild has ended meanwhile, and the rows that were read may have been on their way out.
    if (live.generation !== generation) continue;
    for (const agent of group) if (agent[1].state.core.changedAt > 0) yield agent;
    start += GROUP_AGENTS;
  }
}
