import type { IncomingMessage } from 'node:http';
import type { Inbox } from '@muster/domain';
import type { Server } from './locate.ts';

/** The server refused, or (with no `status`) could not be reached. */
export class RequestError extends Error {
  constructor(
    message: string,
    readonly code: string,
    readonly status?: number,
    /** Which event of the request was at fault. */
    readonly index?: number,
    readonly retryAfterMs?: number,
  ) {
    super(message);
  }
}

interface Refusal {
  code?: unknown;
  detail?: unknown;
  index?: number;
}

export interface RequestOptions {
  body?: unknown;
  timeoutMs?: number;
  signal?: AbortSignal;
}

/** Not `fetch`, which costs a hook several Node starts to load, and gives up on a Lead's wait after five minutes. */
export async function request<Reply>(
  server: Server,
  method: string,
  route: string,
  options: RequestOptions = {},
): Promise<Reply> {
  const { response, body } = await exchange(server, method, route, options).catch((error: NodeJS.ErrnoException) => {
    const cause = error.code === 'ABORT_ERR' ? 'the request was cancelled' : (error.code ?? error.message);
    throw new RequestError(
      `Muster at ${server.url} did not answer (${cause}). Is \`muster serve\` running?`,
      'unreachable',
    );
  });
  const status = response.statusCode ?? 0;
  const reply = parseObject(body);
  if (status === 204 || (status < 300 && reply)) return reply as Reply;
  const retryAfterMs = Number(response.headers['retry-after']) * 1000 || undefined;
  const { code, detail, index }: Refusal = reply ?? {};
  if (typeof code === 'string' && typeof detail === 'string') {
    throw new RequestError(detail, code, status, index, retryAfterMs);
  }
  const message = `${server.url} answered ${status}, but not as Muster does. Is it a Muster server?`;
  throw new RequestError(message, 'unexpected_reply', status, undefined, retryAfterMs);
}

/** A proxy may call any body JSON, an empty one too. */
function parseObject(body: string): object | undefined {
  try {
    const value: unknown = JSON.parse(body);
    return typeof value === 'object' && value !== null ? value : undefined;
  } catch {
    return undefined;
  }
}

/** The route of one of an agent's own resources. */
export const agentRoute = (instanceId: string, resource: string): string =>
  `/v1/instances/${encodeURIComponent(instanceId)}/${resource}`;

export interface InboxQuery {
  conversationId?: string;
  formerly?: string;
  backlog?: boolean;
}

/** With `waitMs` the server holds an empty inbox back for that long. */
export async function fetchInbox(
  server: Server,
  instanceId: string,
  waitMs: number,
  { conversationId, formerly, backlog = true, ...options }: RequestOptions & InboxQuery = {},
): Promise<Inbox> {
  const query = new URLSearchParams({
    waitMs: String(waitMs),
    briefing: 'apart',
    ...(conversationId && { conversationId }),
  });
  if (formerly) query.set('formerly', formerly);
  if (!backlog) query.set('backlog', 'false');
  const route = agentRoute(instanceId, `inbox?${query}`);
  const inbox = await request<Partial<Inbox> | undefined>(server, 'GET', route, options);
  if (Array.isArray(inbox?.orders)) return { ...inbox, orders: inbox.orders, config: inbox.config ?? {} };
  throw new RequestError(`${server.url} gave no inbox. Is it a Muster server?`, 'unexpected_reply');
}

/** Whether the server's log has a snapshot. No answer where the server is away, slow, or too old to say. */
export async function holdsSnapshot(server: Server, instanceId: string, id: string): Promise<boolean | undefined> {
  const route = agentRoute(instanceId, `snapshot?eventId=${id}`);
  return request<{ stored?: boolean } | undefined>(server, 'GET', route, { timeoutMs: 500 }).then(
    (reply) => reply?.stored,
    (error: RequestError) => (error.code === 'agent_not_found' ? false : undefined),
  );
}

async function exchange(
  server: Server,
  method: string,
  route: string,
  { body, timeoutMs = 30_000, signal }: RequestOptions,
): Promise<{ response: IncomingMessage; body: string }> {
  const transport = server.url.startsWith('https:') ? await import('node:https') : await import('node:http');
  const headers = {
    authorization: `Bearer ${server.token}`,
    ...(body !== undefined && { 'content-type': 'application/json' }),
  };
  return new Promise((resolve, reject) => {
    const outgoing = transport.request(server.url + route, { method, headers, signal }, (response) => {
      // Events, since the code that iterates over a stream would be compiled anew in every hook.
      const chunks: Buffer[] = [];
      response.on('data', (chunk: Buffer) => chunks.push(chunk)).on('error', reject);
      response.on('end', () => resolve({ response, body: new TextDecoder().decode(Buffer.concat(chunks)) }));
    });
    const timer = setTimeout(() => outgoing.destroy(new Error(`no reply in ${timeoutMs} ms`)), timeoutMs);
    outgoing.on('error', reject).on('close', () => clearTimeout(timer));
    outgoing.end(body === undefined ? undefined : JSON.stringify(body));
  });
}

const FIRST_BACKOFF_MS = 250;
const LONGEST_BACKOFF_MS = 15_000;

/** Doubles with each failure in a row, with jitter so that a fleet does not return all at once. */
export function backoffMs(failures: number, retryAfterMs = 0): number {
  return Math.max(
    retryAfterMs,
    Math.min(LONGEST_BACKOFF_MS, FIRST_BACKOFF_MS * 2 ** failures) * (0.5 + Math.random() / 2),
  );
}
