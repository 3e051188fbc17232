import { findAgent, type RosterEntry, spreadRules, tellRules } from '@muster/db';
import { type AgentConfig, identifier, settings, withoutUnset } from '@muster/domain';
import { z } from 'zod';
import { agentNotFound } from '../access/access.ts';
import type { Workspace } from '../workspace/workspaces.ts';
import { agentName, checkSupervisor } from './register-agent.ts';

const settingChanges = z.object(
  Object.fromEntries(Object.entries(settings.shape).map(([key, setting]) => [key, setting.unwrap().nullish()])),
);

/** As in a JSON merge patch, a key left out keeps its value and `null` clears it. */
export const agentChange = z.object({
  name: agentName.optional(),
  supervisorId: identifier.nullish(),
  config: settingChanges.extend({ team: settingChanges.nullish() }).optional(),
});
type AgentChange = z.infer<typeof agentChange>;

function patched(config: AgentConfig, change: { team?: object | null } = {}): AgentConfig {
  const team = change.team === null ? {} : withoutUnset({ ...config.team, ...change.team });
  return withoutUnset({ ...config, ...change, team: Object.keys(team).length > 0 ? team : undefined });
}

/** Resolves once everyone below the agent has been told the rules that follow from the change. */
export async function changeAgent(workspace: Workspace, instanceId: string, change: AgentChange): Promise<RosterEntry> {
  const changed = await workspace.appender.command(async (locked, record) => {
    const agent = await findAgent(locked, workspace.id, instanceId);
    if (!agent) throw agentNotFound('id', instanceId);
    const { name = agent.name, supervisorId = agent.supervisorId } = change;
    if (supervisorId !== null && supervisorId !== agent.supervisorId)
      await checkSupervisor(locked, record, workspace.id, instanceId, supervisorId);
    const config = patched(agent.config, change.config);
    await record(instanceId, {
      type: 'agent.changed',
      data: { name, supervisorId: supervisorId ?? undefined, config },
    });
    await tellRules(locked, workspace.id, supervisorId, [instanceId]);
    return { ...agent, name, supervisorId, config };
  });
  await spreadRules(workspace.db, workspace.id, instanceId);
  return changed;
}
