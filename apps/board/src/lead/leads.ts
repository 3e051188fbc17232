import type { StatusEntry } from '@muster/payload';

/** Those at the top, then those in between; the larger team first. */
export function leadsOf(agents: StatusEntry[]): StatusEntry[] {
  const teams = new Map<string | undefined, number>();
  for (const { supervisorId } of agents) teams.set(supervisorId, (teams.get(supervisorId) ?? 0) + 1);
  const size = ({ instanceId }: StatusEntry): number => teams.get(instanceId) ?? 0;
  const isBelow = ({ supervisorId }: StatusEntry): number => (supervisorId ? 1 : 0);
  return agents
    .filter((agent) => !agent.supervisorId || size(agent) > 0)
    .sort(
      (one, other) => isBelow(one) - isBelow(other) || size(other) - size(one) || one.name.localeCompare(other.name),
    );
}
