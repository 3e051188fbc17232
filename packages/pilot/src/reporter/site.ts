import { statSync } from 'node:fs';
import { dataDir, locateServer, readLocalFile, type Server } from '../delivery/locate.ts';
import { findCheckout } from '../evidence/git/checkout.ts';
import { type Probe, takeProbe } from '../evidence/git/probe.ts';
import type { ConnectOptions } from '../sdk-types/api.ts';
import { Seats } from '../state/seats.ts';
import { fingerprint } from '../system/fingerprint.ts';

/** A checkout, and the server that hears of it. */
export interface Site {
  cwd: string;
  checkout: string;
  dataDir: string;
  seats: Seats;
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
  const server = (): Server => locateServer('runner', env);
  const [folder, checkout, { token }] = [dataDir(env), findCheckout(cwd), server()];
  const isLocal = readLocalFile(folder)?.runnerToken === token;
  const seats = new Seats(folder, checkout, isLocal ? 'local' : fingerprint(token));
  return { cwd, checkout, dataDir: folder, seats, isLocal, server };
}

export const probeSite = ({ checkout, seats }: Site): Promise<Probe> =>
  takeProbe(checkout, { cacheFile: seats.hashCacheFile });
