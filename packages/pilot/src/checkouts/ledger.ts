import { join } from 'node:path';
import type { SpoolAgent } from '../delivery/parcels.ts';
import type { SentSnapshot, TreeSnapshot } from '../evidence/git/probe.ts';
import { fingerprint } from '../system/fingerprint.ts';
import { JsonFile } from '../system/json-file.ts';
import type { Authorship } from './authorship.ts';

/** What it takes to word one agent's next snapshot. What it has reported outlasts the checkout, in `delivery/visits.ts`. */
export interface Watcher {
  agent: SpoolAgent;
  serverKey: string;
  firstLookAt: number;
  /** When it was last seen to change the checkout. */
  changedAt?: number;
  /** When the remotes had last moved, as of its last look. */
  remotesAt?: number;
  /** Its server has been told of the checkout. */
  reported?: boolean;
}

/** What all the agents of a machine have seen of one checkout. It is how one knows of another's calls. */
export interface Ledger extends Authorship {
  path: string;
  /** The last good snapshot, but for its files. */
  tree?: Omit<TreeSnapshot, 'files'>;
  watchers: Watcher[];
  /** By branch, the last commit that was seen to be pushed. */
  pushed?: Record<string, string>;
}

const stemOf = (dataDir: string, checkout: string): string => join(dataDir, 'checkouts', fingerprint(checkout));

export const ledgerOf = (dataDir: string, path: string): JsonFile<Ledger> =>
  new JsonFile(`${stemOf(dataDir, path)}.json`, () => ({ path, files: [], departed: [], calls: [], watchers: [] }));

type Sender = Pick<Watcher, 'agent' | 'serverKey'>;

/** A file of one agent's own. */
export const agentFileOf = (dataDir: string, { agent, serverKey }: Sender, name: string): string =>
  join(dataDir, 'checkouts', 'agents', fingerprint(`${serverKey}\n${agent.instanceId}`), name);

export const lastSentOf = (dataDir: string, sender: Sender, checkout: string): JsonFile<SentSnapshot | undefined> =>
  new JsonFile(agentFileOf(dataDir, sender, `${fingerprint(checkout)}.json`), () => undefined);

export const hashCacheOf = (dataDir: string, checkout: string): string => `${stemOf(dataDir, checkout)}.hashes.json`;
