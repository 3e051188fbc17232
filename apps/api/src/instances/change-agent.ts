import { findAgent, type RosterEntry } from '@muster/db';
import { type AgentConfig, agentConfig, identifier } from '@muster/domain';
import { z } from 'zod';
import { agentNotFound } from '../access/access.ts';
import type { Workspace } from '../workspace/workspaces.ts';
import { agentName, checkSupervisor } from './register-agent.ts';

const settings = Object.entries(agentConfig.shape).map(([key, setting]) => [key, setting.unwrap().nullish()]);

/** As in a JSON merge patch, a key left out keeps its value and `null` clears it. */
export const agentChange = z.object({
  name: agentName.optional(),
  supervisorId: identifier.nullish(),
  config: z.object(Object.fromEntries(settings)).optional(),
});

export function changeAgent(
  workspace: Workspace,
  instanceId: string,
  change: z.infer<typeof agentChange>,
): Promise<RosterEntry> {
  return workspace.appender.command(async (locked, record) => {
    const agent = await findAgent(locked, workspace.id, instanceId);
    if (!agent) throw agentNotFound('id', instanceId);
    const { name = agent.name, supervisorId = agent.supervisorId } = change;
    if (supervisorId !== null && supervisorId !== agent.supervisorId)
      await checkSupervisor(locked, workspace.id, instanceId, supervisorId);
    const config: AgentConfig = Object.fromEntries(
      Object.entries({ ...agent.config, ...change.config }).filter(([, value]) => value !== null),
    );
    await record(instanceId, {
      type: 'agent.changed',
      data: { name, supervisorId: supervisorId ?? undefined, config },
    });
    return { ...agent, name, supervisorId, config };
  });
}
