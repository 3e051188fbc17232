import { FOLD_VERSION, LIMITS, label, parseInput, prepareServerEvent, Refusal } from '@muster/domain';
import type { Database } from '../connection/open-database.ts';
import { appendEvents } from '../log/append-events.ts';
import { createToken, type Grant } from '../tokens/create-token.ts';

export const LEAD_ID = 'lead';

/** The tokens that a workspace starts with. */
export const FIRST_GRANTS = {
  opsToken: { kind: 'ops' },
  leadToken: { kind: 'agent', instanceId: LEAD_ID },
  runnerToken: { kind: 'runner', instanceId: LEAD_ID, machine: 'local' },
} as const satisfies Record<string, Grant>;

export type WorkspaceAccess = Record<keyof typeof FIRST_GRANTS | 'leadId', string>;

/** A workspace with an empty log and empty views. Call it in a transaction. */
export async function insertWorkspace(db: Database, name: string): Promise<number> {
  const checked = parseInput(label(LIMITS.nameChars), name, [], 'name');
  const created = await db
    .insertInto('workspaces')
    .values({ name: checked })
    .onConflict((conflict) => conflict.doNothing())
    .returning('id')
    .executeTakeFirst();
  if (!created)
    throw new Refusal('workspace_exists', `A workspace named ${JSON.stringify(checked)} exists; choose another name.`);
  await db.insertInto('log_heads').values({ workspace_id: created.id }).execute();
  await db
    .insertInto('generations')
    .values({ workspace_id: created.id, generation: 1, fold_version: FOLD_VERSION, state: 'live' })
    .execute();
  return created.id;
}

export async function createFirstTokens(db: Database, workspaceId: number): Promise<WorkspaceAccess> {
  const create = async (grant: Grant): Promise<string> => (await createToken(db, workspaceId, grant)).token;
  return {
    opsToken: await create(FIRST_GRANTS.opsToken),
    leadId: LEAD_ID,
    leadToken: await create(FIRST_GRANTS.leadToken),
    runnerToken: await create(FIRST_GRANTS.runnerToken),
  };
}

/** A workspace with one agent, `lead`, and a token of each kind. */
export function createWorkspace(db: Database, name: string): Promise<WorkspaceAccess> {
  return db.transaction().execute(async (transaction) => {
    const workspaceId = await insertWorkspace(transaction, name);
    const lead = prepareServerEvent(LEAD_ID, { type: 'agent.registered', data: { name: LEAD_ID, config: {} } });
    await appendEvents(transaction, workspaceId, [[lead]]);
    return createFirstTokens(transaction, workspaceId);
  });
}
