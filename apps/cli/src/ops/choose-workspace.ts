import { type Database, listWorkspaces, type Workspace } from '@muster/db';

export async function chooseWorkspace(db: Database, name: string | undefined): Promise<Workspace> {
  const all = await listWorkspaces(db);
  const chosen = name === undefined && all.length === 1 ? all[0] : all.find((one) => one.name === (name ?? 'default'));
  if (chosen) return chosen;
  if (all.length === 0) throw new Error('The database has no workspace. Check DATABASE_URL or MUSTER_DATA_DIR.');
  const cause = name === undefined ? 'There are several workspaces' : `There is no workspace ${JSON.stringify(name)}`;
  throw new Error(`${cause}. Give --workspace a name from \`muster workspace list\`.`);
}
