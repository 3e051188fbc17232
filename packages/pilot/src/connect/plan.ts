import { existsSync, realpathSync } from 'node:fs';
import { basename, isAbsolute, resolve, sep } from 'node:path';
import type { Client, Setup } from '../clients/common/client.ts';
import { type Edit, planInTurn, readSettings, refuseIfReadOnly } from '../clients/common/edits.ts';
import { CLIENTS, clientNamed } from '../clients/index.ts';
import { localFilePath, type Remote } from '../delivery/locate.ts';
import { runGit } from '../evidence/git/run-git.ts';
import { listWorktrees } from '../evidence/git/worktrees.ts';
import { type Connection, connectionsFile, readConnections } from '../state/connections.ts';
import { onPath, readText } from '../system/files.ts';
import { keepBlanks } from './blanks.ts';
import { keepRemote } from './remote.ts';

interface Change {
  clients: Client[];
  /** One checkout, in place of all the user's folders. */
  folder?: string;
  /** Absent to disconnect. */
  wanted?: Pick<Connection, 'role' | 'private' | 'allowOrders' | 'wake'> & { remote?: Remote };
  dataDir: string;
  /** The path of `muster` itself. */
  script: string;
  env: NodeJS.ProcessEnv;
}

export const installedClients = (env: NodeJS.ProcessEnv = process.env): Client[] =>
  CLIENTS.filter(({ settings, executable }) => existsSync(settings.home(env)) || onPath(executable, env).length > 0);

/** Clients key a repository by its main checkout, so a linked worktree stands for that. */
async function scopeOf(checkout: string | undefined): Promise<{ folder?: string; linked: string[] }> {
  const found = checkout ? await listWorktrees(checkout).catch(() => undefined) : undefined;
  return found?.main ? { folder: found.main, linked: found.linked } : { folder: checkout, linked: [] };
}

/** Every file that connecting or disconnecting would change, and the checkout that it covers. Nothing is written. */
export async function planConnection(change: Change): Promise<{ folder?: string; edits: Edit[] }> {
  const { clients, wanted, dataDir, script, env } = change;
  const { folder, linked } = await scopeOf(change.folder);
  const known = readConnections(dataDir);
  // The first release made a connection of each worktree.
  const isOfWorktree = (old: Connection): boolean => linked.includes(old.folder ?? '');
  const replaced = known.filter(
    (old) => clients.some(({ name }) => name === old.client) && (old.folder === folder || isOfWorktree(old)),
  );
  const remote = wanted?.remote && keepRemote(dataDir, wanted.remote);
  const shared = { program: [nodePath(env), realpathSync(script)] as Setup['program'], dataDir, env };
  const connections = known.filter((old) => !replaced.includes(old));
  const steps: (() => Edit[])[] = [];
  for (const { name, settings } of clients) {
    const earlier = replaced.filter((old) => old.client === name);
    const previous = earlier.find((old) => old.folder === folder);
    const named = [change.folder, ...earlier.flatMap((old) => [old.folder, ...(old.worktrees ?? [])])];
    const worktrees = linked.filter((worktree) => named.includes(worktree));
    const connection = wanted && {
      client: name,
      folder,
      worktrees: worktrees.length > 0 ? worktrees : undefined,
      role: wanted.role,
      // Connecting again, as after an upgrade, must not quietly start sending prompts.
      private: wanted.private ?? (earlier.some((old) => old.private) || previous?.private),
      allowOrders: wanted.allowOrders,
      wake: wanted.wake,
      remoteDir: remote?.remoteDir,
    };
    if (connection) connections.push(connection);
    const setup = { ...shared, folder, connection, previous };
    const inWorktree = settings.worktreeEdits ?? settings.edits;
    steps.push(
      ...earlier
        .filter(isOfWorktree)
        .map((old) => () => settings.edits({ ...shared, folder: old.folder, previous: old })),
      () => settings.edits(setup),
      ...worktrees.map((worktree) => () => inWorktree({ ...setup, folder: worktree })),
    );
  }
  const usersFiles = [
    ...planInTurn(steps),
    ...(folder ? await excludeFromGit(folder, clients, wanted !== undefined) : []),
  ];
  const edits = [
    ...(remote?.edits ?? []),
    ...listConnections(dataDir, connections),
    ...keepBlanks(usersFiles, dataDir, wanted !== undefined),
    ...unusedTokens(replaced, connections),
  ];
  edits.forEach(refuseIfReadOnly);
  return { folder, edits };
}

/** What a new worktree lacks of its repository's connections. A file that git put there is left alone, so that it stays clean. */
export function planWorktree(
  main: string,
  worktree: string,
  { dataDir, script, env }: Pick<Change, 'dataDir' | 'script' | 'env'>,
): Edit[] {
  const edits: Edit[] = [];
  const connections = readConnections(dataDir).map((connection) => {
    const { settings } = clientNamed(connection.client) ?? {};
    if (!settings || connection.folder !== main) return connection;
    const program: Setup['program'] = [nodePath(env), realpathSync(script)];
    const setup = { program, dataDir, env, folder: worktree, connection, previous: connection };
    const missing = (settings.worktreeEdits ?? settings.edits)(setup).filter(
      ({ file }) => file.startsWith(worktree + sep) && !existsSync(file),
    );
    if (missing.length === 0) return connection;
    edits.push(...missing);
    return { ...connection, worktrees: [...(connection.worktrees ?? []).filter(existsSync), worktree] };
  });
  return edits.length > 0 ? [...listConnections(dataDir, connections), ...edits] : [];
}

function listConnections(dataDir: string, connections: Connection[]): Edit[] {
  const file = connectionsFile(dataDir);
  const sorted = connections.toSorted((a, b) => `${a.client} ${a.folder}`.localeCompare(`${b.client} ${b.folder}`));
  const text = `${JSON.stringify(sorted, null, 2)}\n`;
  return text === (readText(file) ?? '[]\n') ? [] : [{ file, subject: 'the list of connections', text }];
}

function unusedTokens(replaced: Connection[], connections: Connection[]): Edit[] {
  const unused = new Set(replaced.flatMap(({ remoteDir }) => remoteDir ?? []));
  for (const { remoteDir = '' } of connections) unused.delete(remoteDir);
  return [...unused].map((dir) => ({ file: localFilePath(dir), subject: 'tokens no longer used', text: '' }));
}

/** A link on PATH, such as Homebrew's, outlives the versioned folder that it leads to. */
function nodePath(env: NodeJS.ProcessEnv): string {
  // fnm makes a link for each shell, and removes it again.
  const links = onPath(basename(process.execPath), env).filter(
    (path) => isAbsolute(path) && !path.includes('multishell'),
  );
  return links.find((path) => realpathSync(path) === process.execPath) ?? process.execPath;
}

const EXCLUDE_HEADING = "# Added by `muster connect`: holds this machine's paths";

/** Keeps the settings out of the agent's next `git add -A`, and out of its dirty files. */
async function excludeFromGit(folder: string, clients: Client[], wanted: boolean): Promise<Edit[]> {
  const path = await runGit(folder, ['rev-parse', '--git-path', 'info/exclude'], Date.now() + 5000).catch(() => '');
  if (!path) return [];
  const file = resolve(folder, path.trimEnd());
  const before = readSettings(file);
  // The file ends as it did, so that disconnecting gives the same bytes.
  const lacksNewline = /[^\n]$/.test(before);
  let text = lacksNewline ? `${before}\n` : before;
  for (const entry of clients.flatMap((client) =>
    client.settings.repositoryFiles.map((name) => `${EXCLUDE_HEADING}\n${name}\n`),
  )) {
    if (!wanted) text = text.replace(entry, '');
    else if (!text.includes(entry)) text += entry;
  }
  if (lacksNewline) text = text.slice(0, -1);
  return text === before ? [] : [{ file, subject: 'keeps those files out of git', text }];
}
