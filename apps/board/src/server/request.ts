import type { Failure } from '#replies';
import { currentSession, setSession } from './session.ts';

const PATIENCE_MS = 8000;

/** The API words its refusals for programs. These are the ones that an owner can meet, by code or by field. */
const FOR_THE_OWNER: Record<string, string> = {
  unauthorized: 'That token is unknown here, or was revoked.',
  forbidden: 'The board needs an ops token.',
  agent_not_found: 'This workspace has no such agent.',
  agent_closed: 'This agent is closed, so it takes no orders.',
  agent_busy: 'The agent changed just then, so nothing was done. Try again.',
  run_not_found: 'The agent has no such run.',
  inbox_full: 'The agent has too many orders waiting. Withdraw one first.',
  order_not_waiting: 'The agent has taken it by now, so it was not withdrawn.',
  backlog_full: 'The backlog is full. Withdraw a goal first.',
  dependency_cycle: 'Goals would then wait for each other in a circle, and none of them could begin.',
  run_open: 'The agent is at work again, so nothing was handed over. Stop its run first.',
  to: 'The repository of this work is not known, so choose the agent that should take it.',
  asOf: 'The address names a moment that is not in the log.',
  instanceId: 'This workspace has no such agent.',
};

export class ServerError extends Error {
  /** Asking again would give the same. */
  readonly final: boolean;
  readonly code: string;

  constructor({ code, detail, field = '', final }: Failure) {
    super(FOR_THE_OWNER[code] ?? FOR_THE_OWNER[field] ?? detail);
    this.final = final;
    this.code = code;
  }
}

export const unanswered = (): ServerError =>
  new ServerError({ code: 'unanswered', detail: 'The server is not answering.', final: false });

interface Call {
  method?: 'POST' | 'DELETE';
  query?: object;
  body?: object;
  /** In place of the session's. */
  token?: string;
  signal?: AbortSignal;
}

/** Gives a successful response, whose body is yet to be read. */
export async function open(route: string, call: Call): Promise<Response> {
  const { method, query = {}, body, token = currentSession()?.token, signal } = call;
  const url = new URL(`../v1/${route}`, location.href);
  for (const [name, value] of Object.entries(query)) if (value !== undefined) url.searchParams.set(name, `${value}`);
  const headers = {
    ...(token && { authorization: `Bearer ${token}` }),
    ...(body && { 'content-type': 'application/json' }),
  };
  const response = await fetch(url, { method, headers, body: JSON.stringify(body), signal });
  if (response.ok) return response;
  const { status } = response;
  if (status === 401 && token && token === currentSession()?.token) {
    setSession(undefined, "This browser's token was revoked, or belongs to another server.");
  }
  const problem = await response.json().catch(() => ({ detail: `The server answered ${status}.` }));
  throw new ServerError({ ...problem, final: status < 500 && status !== 429 });
}

export async function request<Reply>(route: string, call: Call & { patienceMs?: number } = {}): Promise<Reply> {
  const patience = AbortSignal.timeout(call.patienceMs ?? PATIENCE_MS);
  try {
    const response = await open(route, { ...call, signal: AbortSignal.any([patience, call.signal ?? patience]) });
    return response.status === 204 ? ({} as Reply) : await response.json();
  } catch (error) {
    throw error instanceof ServerError ? error : unanswered();
  }
}
