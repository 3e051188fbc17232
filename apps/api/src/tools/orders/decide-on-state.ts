import { type Database, hasMovedSince, type Scope } from '@muster/db';
import { Refusal } from '@muster/domain';
import type { RecordEvents } from '../../workspace/appender.ts';
import type { Workspace } from '../../workspace/workspaces.ts';
import { type Present, readPresent } from './present-state.ts';

const MOST_TRIES = 8;

/** What to do about a state, once it is known to be still the present one. It runs with the log locked. */
export type Decision<Result> = (locked: Database, record: RecordEvents) => Promise<Result>;

/** The log's lock does not cover run state, so the append checks that nothing has overturned it, and else starts over. */
export async function decideOnState<Result>(
  workspace: Workspace,
  instanceId: string,
  prepare: (present: Present, db: Database, scope: Scope) => Promise<Decision<Result>>,
): Promise<Result> {
  for (let tries = 0; tries < MOST_TRIES; tries++) {
    const { present, decision } = await readPresent(workspace, instanceId, async (read, db, scope) => ({
      present: read,
      decision: await prepare(read, db, scope),
    }));
    const outcome = await workspace.appender.command(async (locked, record) => {
      const moved = await hasMovedSince(
        locked,
        workspace.id,
        instanceId,
        present.head,
        present.replay.state.core.open?.runId,
      );
      return moved ? undefined : { result: await decision(locked, record) };
    });
    if (outcome) return outcome.result;
  }
  throw new Refusal(
    'agent_busy',
    "The agent's runs kept changing while this was decided, so nothing was done. Call again.",
  );
}
