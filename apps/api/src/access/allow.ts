import type { Principal, TokenKind } from '@muster/db';
import { Refusal } from '@muster/domain';
import type { FastifyRequest } from 'fastify';
import type { Workspaces } from '../workspace/workspaces.ts';
import type { Access } from './access.ts';

interface Gate {
  access: Access;
  workspaces: Workspaces;
}

/** `pilot` and `lead` are roles towards the agent that the route's `:id` names. */
type Rule = TokenKind[] | 'pilot' | 'lead';

const forbidden = ({ kind }: Principal, remedy: string): Refusal =>
  new Refusal('forbidden', `This ${kind} token may not do that; use ${remedy}.`);

async function checkRole(
  { access }: Gate,
  principal: Principal,
  role: 'pilot' | 'lead',
  instanceId: string,
): Promise<void> {
  if (principal.kind === 'agent' && principal.instanceId === instanceId) return;
  const machine = await access.machineOf(principal.workspaceId, instanceId);
  if (principal.kind === 'ops') return;
  if (role === 'lead') throw forbidden(principal, "that agent's own token, or an ops token");
  if (principal.kind !== 'runner' || machine !== principal.machine) {
    throw forbidden(principal, "that agent's own token, the runner token that registered it, or an ops token");
  }
}

/** For an agent that a request names beside the one in its route. */
export const isPilotOf = (gate: Gate, principal: Principal, instanceId: string): Promise<boolean> =>
  checkRole(gate, principal, 'pilot', instanceId).then(
    () => true,
    (error) => (error instanceof Refusal ? false : Promise.reject(error)),
  );

/** An `onRequest` hook, so that a caller who may not is refused before the body is read. */
export function allow(context: Gate, rule: Rule): (request: FastifyRequest) => Promise<void> {
  return async (request) => {
    const principal = await context.access.authenticate(request.headers.authorization);
    request.principal = principal;
    request.workspace = context.workspaces.get(principal.workspaceId);
    if (typeof rule === 'string') await checkRole(context, principal, rule, (request.params as { id: string }).id);
    else if (!rule.includes(principal.kind)) throw forbidden(principal, `a token of kind ${rule.join(' or ')}`);
  };
}
