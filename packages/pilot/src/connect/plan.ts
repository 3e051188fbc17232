import { existsSync, realpathSync } from 'node:fs';
import { basename, isAbsolute, resolve } from 'node:path';
import type { Client, Setup } from '../clients/common/client.ts';
import { type Edit, readSettings, refuseIfReadOnly } from '../clients/common/edits.ts';
import { CLIENTS } from '../clients/index.ts';
import { localFilePath, type Remote } from '../delivery/locate.ts';
import { runGit } from '../evidence/git/run-git.ts';
import { type Connection, connectionsFile, readConnections } from '../state/connections.ts';
import { onPath, readText } from '../system/files.ts';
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

/** Every file that connecting or disconnecting would change. Nothing is written. */
export async function planConnection({ clients, folder, wanted, dataDir, script, env }: Change): Promise<Edit[]> {
  const known = readConnections(dataDir);
  const replaced = known.filter((old) => clients.some(({ name }) => name === old.client) && old.folder === folder);
  const remote = wanted?.remote && keepRemote(dataDir, wanted.remote);
  const program: Setup['program'] = [nodePath(env), realpathSync(script)];
  const setups = clients.map((client) => {
    const previous = replaced.find((old) => old.client === client.name);
    const connection = wanted && {
      client: client.name,
      folder,
      role: wanted.role,
      // Connecting again, as after an upgrade, must not quietly start sending prompts.
      private: wanted.private ?? previous?.private,
      allowOrders: wanted.allowOrders,
      wake: wanted.wake,
      remoteDir: remote?.remoteDir,
    };
    return { client, folder, connection, previous, program, dataDir, env };
  });
  const connections = [...known.filter((old) => !replaced.includes(old)), ...setups.flatMap((s) => s.connection ?? [])];
  const edits = [
    ...(remote?.edits ?? []),
    ...listConnections(dataDir, connections),
    ...setups.flatMap((setup) => setup.client.settings.edits(setup)),
    ...(folder ? await excludeFromGit(folder, clients, wanted !== undefined) : []),
    ...unusedTokens(replaced, connections),
  ];
  edits.forEach(refuseIfReadOnly);
  return edits;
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
  let text = before;
  for (const entry of clients.flatMap((client) =>
    client.settings.repositoryFiles.map((name) => `${EXCLUDE_HEADING}\n${name}\n`),
  )) {
    if (!wanted) text = text.replace(entry, '');
    else if (!text.includes(entry)) text = text.replace(/(?<=[^\n])$/, '\n') + entry;
  }
  return text === before ? [] : [{ file, subject: 'keeps those files out of git', text }];
}
