import type { Principal, TokenKind } from '@muster/db';
import { Refusal } from '@muster/domain';
import type { FastifyRequest, onRequestHookHandler } from 'fastify';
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

const isSelf = (principal: Principal, instanceId: string): boolean =>
  principal.kind === 'agent' && principal.instanceId === instanceId;

async function checkRole(
  { access }: Gate,
  principal: Principal,
  role: 'pilot' | 'lead',
  instanceId: string,
): Promise<void> {
  if (isSelf(principal, instanceId)) return;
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

const agentIn = (request: FastifyRequest): string => (request.params as { id: string }).id;

function attribute({ workspaces }: Gate, request: FastifyRequest, principal: Principal): void {
  request.principal = principal;
  request.workspace = workspaces.get(principal.workspaceId);
}

/** Tells the request whose it is, or refuses it. `known` is its token's holder, if that was recognised already. */
export async function admit(gate: Gate, request: FastifyRequest, rule: Rule, known?: Principal): Promise<void> {
  const principal = known ?? (await gate.access.authenticate(request.headers.authorization));
  attribute(gate, request, principal);
  if (typeof rule === 'string') await checkRole(gate, principal, rule, agentIn(request));
  else if (!rule.includes(principal.kind)) throw forbidden(principal, `a token of kind ${rule.join(' or ')}`);
}

/** An `onRequest` hook, so that a caller who may not is refused before the body is read. */
export function allow(gate: Gate, rule: Rule): onRequestHookHandler {
  return (request, _reply, done) => {
    const known = gate.access.recognise(request.headers.authorization);
    // An agent's request about itself has nothing to wait for.
    if (known && typeof rule === 'string' && isSelf(known, agentIn(request))) {
      attribute(gate, request, known);
      done();
    } else admit(gate, request, rule, known).then(() => done(), done);
  };
}
