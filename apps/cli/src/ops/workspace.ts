import { dataDir, readLocalFile } from '@muster/pilot';
import type { Command } from 'commander';
import { withExample } from '../terminal/example.ts';
import { printable, printableJson } from '../terminal/printable.ts';
import { localTime } from '../terminal/times.ts';

const DEFAULT_URL = 'http://127.0.0.1:7420';

async function create(name: string): Promise<void> {
  const { createWorkspace } = await import('@muster/db');
  const { withDatabase } = await import('../server/database.ts');
  // The database does not know where its API listens.
  const url = process.env.MUSTER_URL?.trim() || (readLocalFile(dataDir())?.url ?? DEFAULT_URL);
  const access = await withDatabase((db) => createWorkspace(db, name));
  console.log(JSON.stringify({ url, ...access }, null, 2));
}

async function list({ json }: { json?: boolean }): Promise<void> {
  const { listWorkspaces } = await import('@muster/db');
  const { withDatabase } = await import('../server/database.ts');
  const workspaces = await withDatabase(listWorkspaces);
  if (json) return console.log(printableJson(JSON.stringify({ workspaces })));
  const { table } = await import('../terminal/screen.ts');
  const rows = workspaces.map(({ name, head, createdAt }) => [
    printable(name),
    `${head}`,
    localTime(createdAt.toISOString()),
  ]);
  console.log(table([['NAME', 'EVENTS', 'CREATED'], ...rows]));
}

export function addWorkspaceCommand(program: Command): void {
  const example = 'muster workspace create payments';
  const workspace = withExample(program.command('workspace'), example).description('create and list workspaces');
  withExample(workspace.command('create'), example)
    .description('make a workspace with one Lead, and print its tokens, which are shown only this once')
    .argument('<name>', 'what to call it')
    .action(create);
  withExample(workspace.command('list'), 'muster workspace list')
    .description('list the workspaces in the database')
    .option('--json', 'print JSON')
    .action(list);
}
