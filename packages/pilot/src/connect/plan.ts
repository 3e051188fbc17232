import { realpathSync } from 'node:fs';
import { basename, isAbsolute } from 'node:path';
import { type Edit, refuseIfReadOnly } from '../clients/common/edits.ts';
import type { Client } from '../clients/common/hook-payload.ts';
import type { Setup } from '../clients/common/setup.ts';
import { onPath, SETTINGS } from '../clients/list.ts';
import { localFilePath } from '../delivery/locate.ts';
import { type Connection, connectionsFile, readConnections } from '../state/connections.ts';
import { readText } from '../system/files.ts';
import { excludeFromGit } from './git-exclude.ts';
import { keepRemote, type Remote } from './remote.ts';

export interface Change {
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

/** Every file that connecting or disconnecting would change. Nothing is written. */
export async function planConnection({ clients, folder, wanted, dataDir, script, env }: Change): Promise<Edit[]> {
  const known = readConnections(dataDir);
  const replaced = known.filter((old) => clients.includes(old.client) && old.folder === folder);
  const remote = wanted?.remote && keepRemote(dataDir, wanted.remote);
  const program: Setup['program'] = [nodePath(env), realpathSync(script)];
  const setups = clients.map((client) => {
    const previous = replaced.find((old) => old.client === client);
    const connection = wanted && {
      client,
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
    ...setups.flatMap((setup) => SETTINGS[setup.client].edits(setup)),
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
