import { join } from 'node:path';
import { locateServer, readLocalFile, type Server } from '../delivery/locate.ts';
import { mainCheckoutOf } from '../evidence/git/checkout.ts';
import { isWithin, readText } from '../system/files.ts';
import { fingerprint } from '../system/fingerprint.ts';

export type ConnectRole = 'pilot' | 'lead' | 'both';

/** One `muster connect`. It lives in the data folder, so that changing it never asks for a new review of the hooks. */
export interface Connection {
  client: string;
  /** A checkout; absent for all of the user's folders. */
  folder?: string;
  /** Linked worktrees of that checkout which were given settings of their own. */
  worktrees?: string[];
  role: ConnectRole;
  private?: boolean;
  /** The client was told not to ask before the Lead's tools that change something. */
  allowOrders?: boolean;
  /** An order starts a turn in an idle conversation. */
  wake?: boolean;
  /** The folder whose `local.json` holds another machine's address and tokens. */
  remoteDir?: string;
}

export interface Destination {
  /** Absent until the local server's first start. */
  server?: Server;
  /** Tells servers apart, whatever their port. */
  serverKey: string;
}

export const connectionsFile = (dir: string): string => join(dir, 'connections.json');

export function readConnections(dir: string): Connection[] {
  try {
    return JSON.parse(readText(connectionsFile(dir)) ?? '[]');
  } catch (error) {
    throw new Error(
      `${connectionsFile(dir)} cannot be read (${(error as Error).message}). Delete it and connect again.`,
    );
  }
}

/** A connection made in any worktree of a repository covers them all. */
const covers = (folder: string, checkout: string): boolean =>
  isWithin(checkout, folder) || isWithin(mainCheckoutOf(checkout), mainCheckoutOf(folder));

/** Innermost first. */
const connectionsOver = (dir: string, checkout: string): Connection[] =>
  readConnections(dir)
    .filter((known) => !known.folder || covers(known.folder, checkout))
    .sort((a, b) => (b.folder?.length ?? 0) - (a.folder?.length ?? 0));

/** The folder with the tokens of the one server to which a checkout's conversations report, if it is another machine's. */
export function remoteOf(dir: string, checkout: string): string | undefined {
  const reporting = connectionsOver(dir, checkout).filter(reportsAsPilot);
  const [innermost] = reporting;
  const agreed = reporting.every(
    ({ folder, remoteDir }) => folder !== innermost?.folder || remoteDir === innermost?.remoteDir,
  );
  return agreed ? innermost?.remoteDir : undefined;
}

/** The innermost connection that covers a checkout. Where it is silent on privacy, one around it decides. */
export function connectionFor(dir: string, client: string, checkout: string): Connection | undefined {
  const covering = connectionsOver(dir, checkout).filter((known) => known.client === client);
  const [innermost] = covering;
  return innermost && { ...innermost, private: covering.find((known) => known.private !== undefined)?.private };
}

/** A server named when connecting wins over the environment, which wins over `local.json`. */
export function destinationOf(dir: string, connection: Connection | undefined, env: NodeJS.ProcessEnv): Destination {
  const local = readLocalFile(dir);
  const remoteDir = connection?.remoteDir;
  if (!remoteDir && !local && !env.MUSTER_URL) return { serverKey: 'local' };
  const server = locateServer('runner', remoteDir ? { MUSTER_DATA_DIR: remoteDir } : { ...env, MUSTER_DATA_DIR: dir });
  return { server, serverKey: server.token === local?.runnerToken ? 'local' : fingerprint(server.token) };
}

export const reportsAsPilot = (connection?: Connection): boolean => !!connection && connection.role !== 'lead';
export const leads = (connection?: Connection): boolean => !!connection && connection.role !== 'pilot';
