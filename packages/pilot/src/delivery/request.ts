import type { IncomingMessage } from 'node:http';
import { text } from 'node:stream/consumers';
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

export interface RequestOptions {
  body?: unknown;
  timeoutMs?: number;
  signal?: AbortSignal;
}

/** Uses `node:http`, because loading `fetch` costs a hook several Node starts. */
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
  const parsed = response.headers['content-type']?.includes('json') ? JSON.parse(body) : undefined;
  if (status === 204 || (status < 300 && parsed !== undefined)) return parsed;
  const retryAfterMs = Number(response.headers['retry-after']) * 1000 || undefined;
  const message = parsed?.detail ?? `${server.url} answered ${status} without JSON. Is it a Muster server?`;
  throw new RequestError(message, parsed?.code ?? 'unexpected_reply', status, parsed?.index, retryAfterMs);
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
      text(response).then((received) => resolve({ response, body: received }), reject);
    });
    const timer = setTimeout(() => outgoing.destroy(new Error(`no reply in ${timeoutMs} ms`)), timeoutMs);
    outgoing.on('error', reject).on('close', () => clearTimeout(timer));
    outgoing.end(body === undefined ? undefined : JSON.stringify(body));
  });
}
