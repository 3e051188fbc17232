import {
  createToken,
  type Database,
  findAgent,
  isRetired,
  newId,
  type Principal,
  readPlacement,
  tellRules,
} from '@muster/db';
import { agentConfig, checkPlacement, identifier, LIMITS, label, Refusal } from '@muster/domain';
import { z } from 'zod';
import { agentNotFound } from '../access/access.ts';
import type { RecordEvents } from '../workspace/appender.ts';
import type { Workspace } from '../workspace/workspaces.ts';

export const agentName = z.string().trim().pipe(label(LIMITS.nameChars));

export const registration = z.object({
  name: agentName,
  instanceId: identifier
    .refine(
      (id) => !/^\.\.?$|\p{Cc}/u.test(id),
      'is only dots, or holds a control character; choose one that can stand in a URL',
    )
    .optional(),
  supervisorId: identifier.optional(),
  config: agentConfig.optional(),
});

export interface Registered {
  instanceId: string;
  name: string;
  /** Only for an agent that this call made. */
  token?: string;
}

function supervisorFor({ kind, instanceId: leadId }: Principal, asked: string | undefined): string | undefined {
  if (kind !== 'runner') return asked;
  if (asked !== undefined && asked !== leadId) {
    throw new Refusal(
      'forbidden',
      "supervisorId must be this runner token's own Lead; leave it out, or use an ops token.",
    );
  }
  return leadId ?? undefined;
}

/** Refuses a supervisor under whom the agent could not stand, and reopens one that had retired. Call it with the log locked. */
export async function checkSupervisor(
  locked: Database,
  record: RecordEvents,
  workspaceId: number,
  instanceId: string,
  supervisorId: string,
): Promise<void> {
  const supervisor = await findAgent(locked, workspaceId, supervisorId);
  if (!supervisor) throw agentNotFound('supervisorId', supervisorId);
  if (await isRetired(locked, workspaceId, supervisorId))
    await record(supervisorId, { type: 'agent.returned', data: {} });
  else if (supervisor.closed) throw new Refusal('agent_closed', 'supervisorId is a closed agent; choose an open one.');
  checkPlacement(await readPlacement(locked, workspaceId, instanceId, supervisorId));
}

export function registerAgent(
  workspace: Workspace,
  principal: Principal,
  asked: z.infer<typeof registration>,
): Promise<Registered> {
  const { name, instanceId = newId('a'), config = {} } = asked;
  const supervisorId = supervisorFor(principal, asked.supervisorId);
  return workspace.appender.command(async (locked, record) => {
    const existing = await findAgent(locked, workspace.id, instanceId);
    if (existing) return { instanceId, name: existing.name };
    if (supervisorId !== undefined) await checkSupervisor(locked, record, workspace.id, instanceId, supervisorId);
    await record(instanceId, {
      type: 'agent.registered',
      data: { name, supervisorId, config, machine: principal.machine ?? undefined },
    });
    if (supervisorId !== undefined) await tellRules(locked, workspace.id, supervisorId, [instanceId]);
    const { token } = await createToken(locked, workspace.id, { kind: 'agent', instanceId });
    return { instanceId, name, token };
  });
}
