import type { ConnectOptions, Pilot } from './api.ts';
import { ConnectedPilot } from './pilot.ts';
import { openStation } from './station.ts';

export type * from './api.ts';

/** Joins the Lead's team. Works while the server is away: events wait on disk. */
export async function connect(options: ConnectOptions = {}): Promise<Pilot> {
  return new ConnectedPilot(await openStation(options), options);
}
