import { Spool } from '../delivery/index.ts';
import { type RequestOptions, request } from '../delivery/request.ts';
import { probeTree, type TreeSnapshot } from '../evidence/git/index.ts';
import type { ConnectOptions } from '../sdk-types/api.ts';
import { type Identity, namedAgent, takeSeat } from './identity.ts';
import { findSite, type Site } from './site.ts';

/** Who reports, from which checkout, and to where. */
export interface Station extends Site, Identity {
  spool: Spool;
  /** A request to one of this agent's own routes. */
  call<Reply>(method: string, route: string, options?: RequestOptions): Promise<Reply>;
  probe(): Promise<TreeSnapshot>;
  warn(message: string): void;
}

export const probeSite = ({ checkout, seats }: Site): Promise<TreeSnapshot> =>
  probeTree(checkout, { cacheFile: seats.hashCacheFile });

export async function openStation(options: ConnectOptions): Promise<Station> {
  const site = findSite(options);
  const named = await namedAgent(options, site);
  const { agent, leave } = named ? { agent: named, leave: async () => {} } : await takeSeat(site);
  return {
    ...site,
    agent,
    leave,
    spool: new Spool(site.dataDir, site.server()),
    call: async (method, route, rest) =>
      request(site.server(), method, `/v1/instances/${encodeURIComponent(agent.instanceId)}/${route}`, rest),
    probe: () => probeSite(site),
    warn: options.onWarning ?? ((message) => console.error(`muster: ${message}`)),
  };
}
