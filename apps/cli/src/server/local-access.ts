import {
  createToken,
  createWorkspace,
  type Database,
  FIRST_GRANTS,
  findTokens,
  LEAD_ID,
  listWorkspaces,
  type WorkspaceAccess,
} from '@muster/db';
import { readLocalFile } from '@muster/pilot';

const DEFAULT_WORKSPACE = 'default';

/** The default workspace's tokens. The database holds only hashes, so one that `local.json` lacks is made anew. */
export async function localAccess(db: Database, dataDir: string): Promise<WorkspaceAccess> {
  const workspace = (await listWorkspaces(db)).find(({ name }) => name === DEFAULT_WORKSPACE);
  if (!workspace) return createWorkspace(db, DEFAULT_WORKSPACE);
  const known = readLocalFile(dataDir);
  const token = async (role: keyof typeof FIRST_GRANTS): Promise<string> => {
    const kept = known?.[role];
    const holds = kept !== undefined && (await findTokens(db, [kept]))[0]?.workspaceId === workspace.id;
    return holds ? kept : (await createToken(db, workspace.id, FIRST_GRANTS[role])).token;
  };
  return {
    opsToken: await token('opsToken'),
    leadId: LEAD_ID,
    leadToken: await token('leadToken'),
    runnerToken: await token('runnerToken'),
  };
}
