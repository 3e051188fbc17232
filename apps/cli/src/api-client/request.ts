import { once } from 'node:events';
import http, { type IncomingMessage } from 'node:http';
import https from 'node:https';
import { text } from 'node:stream/consumers';
import type { Server } from '@muster/pilot';

/** The server refused, or (with no `status`) could not be reached. */
export class RequestError extends Error {
  constructor(
    message: string,
    readonly code: string,
    readonly status?: number,
  ) {
    super(message);
  }
}

interface RequestOptions {
  body?: unknown;
  timeoutMs?: number;
  signal?: AbortSignal;
}

/** One call of the API for a command. `fetch` would give up on the Lead's longest waits, at five minutes. */
export async function request<Reply>(
  server: Server,
  method: string,
  route: string,
  options: RequestOptions = {},
): Promise<Reply> {
  const { status, content } = await exchange(server, method, route, options);
  if (status === 204) return undefined as Reply;
  const reply = readJson(content);
  if (status < 300 && reply) return reply as Reply;
  if (typeof reply?.code === 'string' && typeof reply.detail === 'string')
    throw new RequestError(reply.detail, reply.code, status);
  throw new RequestError(
    `${server.url} answered ${status}, but not as Muster does. Is it a Muster server?`,
    'unexpected_reply',
    status,
  );
}

async function exchange(
  { url, token }: Server,
  method: string,
  route: string,
  { body, timeoutMs = 30_000, signal }: RequestOptions,
): Promise<{ status: number; content: string }> {
  const patience = AbortSignal.timeout(timeoutMs);
  try {
    const outgoing = (url.startsWith('https:') ? https : http).request(url + route, {
      method,
      headers: { authorization: `Bearer ${token}` },
      signal: signal ? AbortSignal.any([patience, signal]) : patience,
    });
    if (body !== undefined) outgoing.setHeader('content-type', 'application/json');
    // An error after the reply has begun ends the reading of it too, and is reported from there.
    outgoing.on('error', () => {}).end(JSON.stringify(body));
    const [response] = (await once(outgoing, 'response')) as [IncomingMessage];
    return { status: response.statusCode ?? 0, content: await text(response) };
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    const failure = signal?.aborted ? 'the request was cancelled' : (code ?? message);
    const cause = patience.aborted ? `no reply in ${timeoutMs} ms` : failure;
    throw new RequestError(`Muster at ${url} did not answer (${cause}). Is \`muster serve\` running?`, 'unreachable');
  }
}

/** Nothing for what is not a JSON object, whatever type a proxy gave it. */
function readJson(content: string): Record<string, unknown> | undefined {
  try {
    const value = JSON.parse(content);
    return typeof value === 'object' ? (value ?? undefined) : undefined;
  } catch {
    return undefined;
  }
}
