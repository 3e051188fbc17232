import type { FleetAgent } from '#replies';

/** Those at the top, then those in between; the larger team first. */
export function leadsOf(agents: FleetAgent[]): FleetAgent[] {
  const teams = new Map<string | undefined, number>();
  for (const { supervisorId } of agents) teams.set(supervisorId, (teams.get(supervisorId) ?? 0) + 1);
  const size = ({ instanceId }: FleetAgent): number => teams.get(instanceId) ?? 0;
  const isBelow = ({ supervisorId }: FleetAgent): number => (supervisorId ? 1 : 0);
  return agents
    .filter((agent) => !agent.closed && (!agent.supervisorId || size(agent) > 0))
    .sort(
      (one, other) => isBelow(one) - isBelow(other) || size(other) - size(one) || one.name.localeCompare(other.name),
    );
}
