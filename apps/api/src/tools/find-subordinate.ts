import { type Database, readSubtree } from '@muster/db';
import { matchName, type Named, Refusal, resolveName } from '@muster/domain';
import type { ToolCall } from './tool.ts';

/**
 * Resolves names among a Lead's open subordinates and, for a name that is not an open one's, among the closed.
 * So a closed agent stays readable, and never makes an open one's name ambiguous.
 */
export async function findSubordinates<Agent extends Named>(
  db: Database,
  { workspace, leadId }: ToolCall,
  wanted: string[],
  open: Agent[],
  allowPart: boolean,
): Promise<(Agent | (Named & { closed: true }))[]> {
  const byId = new Map(wanted.length > 1 ? open.map((agent) => [agent.instanceId, agent]) : []);
  const found: (Agent | (Named & { closed: true }))[] = [];
  let closed: Named[] | undefined;
  for (const name of wanted) {
    const [match, another] = byId.has(name) ? [byId.get(name)] : matchName(name, open, false);
    if (match && !another) {
      found.push(match);
      continue;
    }
    closed ??= await readSubtree(db, workspace.id, leadId, true);
    const meansClosed =
      !match &&
      (matchName(name, closed, false).length > 0 ||
        (matchName(name, open, true).length === 0 && matchName(name, closed, allowPart).length > 0));
    found.push(
      meansClosed ? { ...resolveName(name, closed, allowPart), closed: true } : resolveName(name, open, allowPart),
    );
  }
  return found;
}

export const isClosed = (agent: Named): agent is Named & { closed: true } => 'closed' in agent && agent.closed === true;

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
  throw new Refusal('agent_closed', `instanceId names a closed agent; ${remedy}.`);
}
