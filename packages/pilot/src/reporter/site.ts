import { statSync } from 'node:fs';
import { Follower } from '../checkouts/follower.ts';
import type { Post } from '../checkouts/lookout.ts';
import { dataDir, locateServer, readLocalFile, type Server } from '../delivery/locate.ts';
import type { SpoolAgent } from '../delivery/parcels.ts';
import { holdsSnapshot } from '../delivery/request.ts';
import { findCheckout } from '../evidence/git/checkout.ts';
import type { ConnectOptions } from '../sdk-types/api.ts';
import { remoteOf } from '../state/connections.ts';
import { Seats } from '../state/seats.ts';
import { fingerprint } from '../system/fingerprint.ts';

/** A checkout, and the server that hears of it. */
export interface Site {
  cwd: string;
  checkout: string;
  dataDir: string;
  seats: Seats;
  serverKey: string;
  /** The token is the runner token of this machine's own server. */
  isLocal: boolean;
  /** Looks again at each call, because a local server may come back on another port. */
  server(): Server;
}

export function findSite(options: ConnectOptions): Site {
  const cwd = options.cwd ?? process.cwd();
  if (!statSync(cwd, { throwIfNoEntry: false })?.isDirectory()) throw new Error(`${cwd} is not a folder.`);
  const env = {
    MUSTER_URL: options.url ?? process.env.MUSTER_URL,
    MUSTER_TOKEN: options.token ?? process.env.MUSTER_TOKEN,
    MUSTER_DATA_DIR: options.dataDir ?? process.env.MUSTER_DATA_DIR,
  };
  const [folder, checkout] = [dataDir(env), findCheckout(cwd)];
  const hasServer = env.MUSTER_URL || readLocalFile(folder);
  const tokensIn = (hasServer ? undefined : remoteOf(folder, checkout)) ?? folder;
  const server = (): Server => locateServer('runner', { ...env, MUSTER_DATA_DIR: tokensIn });
  const { token } = server();
  const isLocal = readLocalFile(folder)?.runnerToken === token;
  const serverKey = isLocal ? 'local' : fingerprint(token);
  const seats = new Seats(folder, checkout, serverKey);
  return { cwd, checkout, dataDir: folder, seats, serverKey, isLocal, server };
}

/** `isSending` says that the agent's last snapshot may still be on its way, so that the server is not asked for it. */
export function followerAt(site: Site, agent: SpoolAgent, isSending = (): boolean => false): Follower {
  const holds: Post['holds'] = async (id) =>
    isSending() ? undefined : holdsSnapshot(site.server(), agent.instanceId, id);
  return new Follower({ dataDir: site.dataDir, agent, serverKey: site.serverKey, holds });
}
