import {
  type Database,
  foldBatch,
  inSnapshot,
  loadAgents,
  readEvents,
  readFacts,
  readPresence,
  readProgress,
  type Scope,
} from '@muster/db';
import {
  AgentReplay,
  EVENT_VERSION,
  FOLD_VERSION,
  factKey,
  judge,
  Refusal,
  type Run,
  tryDecode,
  type Verdict,
  vitalsOf,
} from '@muster/domain';
import type { Workspace } from '../../workspace/workspaces.ts';

const PAGE = 2000;

/** An agent's state at the head of the log, whatever the worker has got to. */
export interface Present {
  replay: AgentReplay;
  head: number;
  /** The database's clock. */
  now: number;
}

async function catchUp(
  db: Database,
  scope: Scope,
  instanceId: string,
  replay: AgentReplay,
  checkpoint: number,
): Promise<void> {
  for (let after = checkpoint; ; ) {
    const stored = await readEvents(db, scope.workspaceId, { after, instanceId, limit: PAGE });
    if (stored.some(({ version }) => version > EVENT_VERSION)) {
      throw new Refusal('not_ready', 'The log holds events of a newer Muster. Try again once this server is upgraded.');
    }
    await foldBatch(db, scope, [{ instanceId, replay, events: stored.map(tryDecode) }]);
    const last = stored.at(-1);
    if (!last) return;
    after = last.position;
  }
}

/** Folds an agent's unprojected events onto its rows. `read` runs in the same snapshot, so it may load more facts. */
export function readPresent<Result>(
  workspace: Workspace,
  instanceId: string,
  read: (present: Present, db: Database, scope: Scope) => Promise<Result>,
): Promise<Result> {
  return inSnapshot(workspace.db, async (db) => {
    const progress = await readProgress(db, workspace.id);
    // Rows of another fold version cannot be built on, so until the rebuild flips, the agent is replayed from its start.
    const usable = progress.foldVersion === FOLD_VERSION;
    const scope = usable ? progress : { workspaceId: workspace.id, generation: 0 };
    const replay = new AgentReplay((await loadAgents(db, scope, [instanceId])).get(instanceId)?.state);
    await catchUp(db, scope, instanceId, replay, usable ? progress.checkpoint : 0);
    return read({ replay, head: progress.head, now: progress.now }, db, scope);
  });
}

export async function presentRun(
  { replay }: Present,
  db: Database,
  scope: Scope,
  { instanceId, runId }: { instanceId: string; runId: string },
): Promise<Run | undefined> {
  const key = factKey('run', runId);
  return (
    (replay.facts.get(key) as Run | undefined) ??
    (await readFacts<Run>(db, scope, [{ instanceId, key }]))[0] ??
    undefined
  );
}

export async function presentVerdict(
  { replay, now }: Present,
  db: Database,
  scope: Scope,
  instanceId: string,
): Promise<Verdict> {
  return judge(vitalsOf(replay.state), await readPresence(db, scope.workspaceId, instanceId), now);
}
