import { randomBytes } from 'node:crypto';
import { LIMITS, quoted, Refusal } from '@muster/domain';
import Fastify, { type FastifyBaseLogger, type FastifyInstance, LogController } from 'fastify';
import { addBodyParsers } from './bodies.ts';
import { sendProblem } from './problems.ts';

/** An id may be 128 characters of four bytes, each escaped. */
const LONGEST_PARAMETER = LIMITS.idChars * 12;

/** A server with no routes, which reads bodies and words errors as every Muster route does. */
export function createServer(log: FastifyBaseLogger): FastifyInstance {
  const processTag = randomBytes(4).toString('hex');
  let requests = 0;
  const app = Fastify({
    loggerInstance: log,
    // Two lines for each heartbeat would bury all else. Refusals are logged, with their request's id.
    logController: new LogController({ disableRequestLogging: true }),
    genReqId: () => `${processTag}-${(++requests).toString(36)}`,
    bodyLimit: LIMITS.requestBytes,
    requestTimeout: 60_000,
    routerOptions: { maxParamLength: LONGEST_PARAMETER },
    frameworkErrors: sendProblem,
    return503OnClosing: false,
  });
  app.setValidatorCompiler(() => () => true);
  app.setSerializerCompiler(() => JSON.stringify);
  app.setErrorHandler(sendProblem);
  app.setNotFoundHandler((request) => {
    throw new Refusal(
      'route_not_found',
      `There is no route ${request.method} ${quoted(request.url)}; /openapi.json lists them.`,
    );
  });
  app.decorateRequest('principal');
  app.decorateRequest('workspace');
  addBodyParsers(app);
  return app;
}
