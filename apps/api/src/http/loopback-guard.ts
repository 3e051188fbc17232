import { Refusal } from '@muster/domain';
import type { FastifyInstance } from 'fastify';

const LOOPBACK_HOST = /^(localhost|127(\.\d{1,3}){3}|\[::1\])(:\d+)?$/i;

/** A page from elsewhere can send requests to loopback, or point its own name at it. Neither gets an answer. */
export function guardLoopback(app: FastifyInstance): void {
  app.addHook('onRequest', ({ headers: { host = '', origin } }, _reply, done) => {
    if (!LOOPBACK_HOST.test(host)) {
      done(
        new Refusal(
          'foreign_host',
          'Host is not a loopback name. Call this server as 127.0.0.1 or localhost, or have your proxy set Host so.',
        ),
      );
    } else if (origin !== undefined && origin !== `http://${host}`) {
      done(
        new Refusal('foreign_origin', 'Origin is another site. This server answers only pages that it served itself.'),
      );
    } else {
      done();
    }
  });
}
