import { type Database, findAgent, readPlacement } from '@muster/db';
import { checkPlacement, Refusal } from '@muster/domain';
import { agentNotFound } from '../access/access.ts';

/** Refuses a supervisor under whom the agent could not stand. Call it with the log locked. */
export async function checkSupervisor(
  locked: Database,
  workspaceId: number,
  instanceId: string,
  supervisorId: string,
): Promise<void> {
  const supervisor = await findAgent(locked, workspaceId, supervisorId);
  if (!supervisor) throw agentNotFound('supervisorId', supervisorId);
  if (supervisor.closed) throw new Refusal('agent_closed', 'supervisorId is a closed agent; choose an open one.');
  checkPlacement(await readPlacement(locked, workspaceId, instanceId, supervisorId));
}
