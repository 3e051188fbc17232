import { currentSession, setSession } from './session.ts';

const PATIENCE_MS = 8000;

/** With no `status`, the server could not be reached. */
export class ServerError extends Error {
  constructor(
    message: string,
    readonly status?: number,
  ) {
    super(message);
  }
}

interface Call {
  method?: 'POST' | 'DELETE';
  query?: Record<string, string | number | undefined>;
  body?: object;
  /** In place of the session's. */
  token?: string;
  signal?: AbortSignal;
  patienceMs?: number;
}

export async function request<Reply>(route: string, call: Call = {}): Promise<Reply> {
  const { method, query = {}, body, token = currentSession()?.token, signal, patienceMs = PATIENCE_MS } = call;
  const url = new URL(`../v1/${route}`, location.href);
  for (const [name, value] of Object.entries(query)) if (value !== undefined) url.searchParams.set(name, `${value}`);
  let response: Response;
  let reply: Reply & { detail?: string };
  try {
    response = await fetch(url, {
      method,
      headers: {
        ...(token && { authorization: `Bearer ${token}` }),
        ...(body && { 'content-type': 'application/json' }),
      },
      body: JSON.stringify(body),
      signal: AbortSignal.any([AbortSignal.timeout(patienceMs), ...(signal ? [signal] : [])]),
    });
    reply = response.status === 204 ? {} : await response.json();
  } catch {
    throw new ServerError('The server is not answering.');
  }
  if (response.ok) return reply;
  if (response.status === 401 && token && token === currentSession()?.token) {
    setSession(undefined, "This browser's token was revoked, or belongs to another server.");
  }
  throw new ServerError(reply.detail ?? `The server answered ${response.status}.`, response.status);
}
