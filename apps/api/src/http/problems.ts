import { STATUS_CODES } from 'node:http';
import { DatabaseUnavailable } from '@muster/db';
import { LIMITS, Refusal } from '@muster/domain';
import type { FastifyError, FastifyReply, FastifyRequest } from 'fastify';
import { z } from 'zod';

export const problem = z.object({
  type: z.string(),
  title: z.string().optional(),
  status: z.int(),
  code: z.string(),
  detail: z.string(),
  field: z.string().optional(),
  index: z.int().optional().describe('Of the event at fault, in a batch'),
  candidates: z.array(z.string()).optional(),
  candidatesOmitted: z.int().optional(),
  requestId: z.string(),
});

const STATUSES: [code: RegExp, status: number][] = [
  [/^unauthorized$/, 401],
  [/^(forbidden|foreign_)/, 403],
  [/_not_found$/, 404],
  [/(_conflict|_exists|_closed|_running)$|^supervision_|^too_many_reports$/, 409],
  [/^(too_many_events|body_too_large)$/, 413],
  [/^unsupported_media_type$/, 415],
  [/^overloaded$/, 429],
  [/^internal_error$/, 500],
  [/^(database_unavailable|not_ready)$/, 503],
];

/** Turns whatever was thrown into words for the caller. What nobody foresaw is logged, and not repeated to them. */
export function refusalFor(error: unknown, log: FastifyRequest['log']): Refusal {
  if (error instanceof Refusal) return error;
  if (error instanceof DatabaseUnavailable) {
    const { diagnosis } = error;
    const message = diagnosis
      ? `${diagnosis.cause} A write may not have been stored. ${diagnosis.remedy}`
      : 'Postgres is not answering, so nothing can be read, and a write may not have been stored. Try again shortly.';
    return new Refusal('database_unavailable', message);
  }
  const { code, statusCode = 500, message, stack } = error as FastifyError;
  if (statusCode === 413)
    return new Refusal(
      'body_too_large',
      `The body is over ${LIMITS.requestBytes} bytes; split it over several requests.`,
    );
  if (statusCode === 415)
    return new Refusal(
      'unsupported_media_type',
      'Content-Type is not supported; send application/json or application/x-ndjson.',
    );
  if (statusCode < 500) return new Refusal('bad_request', message);
  // A database error's other fields may quote a row.
  log.error({ code, stack }, 'A request failed');
  return new Refusal(
    'internal_error',
    "Muster failed on this request. The server's log has the cause under this request's id.",
  );
}

/** Answers with an RFC 9457 problem. */
export function sendProblem(error: unknown, request: FastifyRequest, reply: FastifyReply): FastifyReply {
  const { code, message, details } = refusalFor(error, request.log);
  const status = STATUSES.find(([pattern]) => pattern.test(code))?.[1] ?? 400;
  if (status === 401) reply.header('www-authenticate', 'Bearer');
  if (status === 429 || status === 503) reply.header('retry-after', '1');
  request.log[status >= 500 ? 'warn' : 'info'](
    { method: request.method, route: request.routeOptions.url, status, code },
    'Refused',
  );
  const body: z.infer<typeof problem> = {
    type: 'about:blank',
    title: STATUS_CODES[status],
    status,
    code,
    detail: message,
    ...details,
    requestId: request.id,
  };
  return reply.code(status).type('application/problem+json').send(JSON.stringify(body));
}
