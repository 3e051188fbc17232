import { type Database, findAgent, readSubtree } from '@muster/db';
import { matchName, type Named, qualifiedName, Refusal, resolveName } from '@muster/domain';
import type { ToolCall } from './tool.ts';

type Closed = Named & { closed: true };

export const isClosed = (agent: Named): agent is Closed => 'closed' in agent && agent.closed === true;

/** An id outranks any name, and a whole name any part of one. Among equals, the open agent is meant. */
function meansClosed(name: string, open: Named[], closed: Named[], allowPart: boolean): boolean {
  if (closed.some((agent) => agent.instanceId === name || qualifiedName(agent) === name)) return true;
  if (matchName(name, open, false).length > 0) return false;
  if (matchName(name, closed, false).length > 0) return true;
  return matchName(name, open, true).length === 0 && matchName(name, closed, allowPart).length > 0;
}

/** The closed grow without bound, so the usual call, with the whole name of one open agent, does not read them. */
async function mayNameClosed(db: Database, workspaceId: number, names: string[], open: Named[]): Promise<boolean> {
  const [name, another] = names;
  if (name === undefined) return false;
  if (another !== undefined || name.endsWith(']') || matchName(name, open, false).length === 0) return true;
  return (await findAgent(db, workspaceId, name))?.closed === true;
}

/**
 * Resolves names among a Lead's open subordinates and, for a name that is not an open one's, among the closed.
 * So a closed agent stays readable, and its name never makes an open one's ambiguous.
 */
export async function findSubordinates<Agent extends Named>(
  db: Database,
  { workspace, leadId }: ToolCall,
  wanted: string[],
  open: Agent[],
  allowPart: boolean,
): Promise<(Agent | Closed)[]> {
  const byId = new Map(open.map((agent) => [agent.instanceId, agent]));
  const names = wanted.filter((name) => !byId.has(name));
  const closed = (await mayNameClosed(db, workspace.id, names, open))
    ? await readSubtree(db, workspace.id, leadId, 'closed')
    : [];
  return wanted.map(
    (name) =>
      byId.get(name) ??
      (meansClosed(name, open, closed, allowPart)
        ? { ...resolveName(name, closed, allowPart), closed: true }
        : resolveName(name, open, allowPart)),
  );
}

export async function findOpenSubordinate<Agent extends Named>(
  db: Database,
  call: ToolCall,
  wanted: string,
  open: Agent[],
  allowPart: boolean,
): Promise<Agent> {
  const [agent] = (await findSubordinates(db, call, [wanted], open, allowPart)) as [Agent];
  if (!isClosed(agent)) return agent;
  const remedy = 'orchestration_read_agent and subordinate_history still read it, and its next run reopens it';
  const namesakes = matchName(wanted, open, false).map(qualifiedName);
  const details = namesakes.length > 0 ? { candidates: namesakes } : {};
  throw new Refusal('agent_closed', `instanceId names a closed agent; ${remedy}.`, details);
}
