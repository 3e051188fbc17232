import { identify } from '../reporter/identity.ts';
import { findSite } from '../reporter/site.ts';
import type { ConnectOptions, Pilot } from '../sdk-types/api.ts';
import { ConnectedPilot } from './pilot.ts';

export type * from '../sdk-types/api.ts';

/** Joins the Lead's team. Works while the server is away: events wait on disk. */
export async function connect(options: ConnectOptions = {}): Promise<Pilot> {
  const site = findSite(options);
  return new ConnectedPilot(site, await identify(options, site), options);
}
