import type { FleetAgent } from '#replies';
import { usePlace } from '../place/place.ts';
import { useView } from '../server/views.ts';

export type AgentsById = ReadonlyMap<string, FleetAgent>;

export function useAgents(): AgentsById {
  const agents = useView('fleet', {}, usePlace().place.at).data?.agents ?? {};
  return new Map(Object.values(agents).map((agent) => [agent.instanceId, agent]));
}
