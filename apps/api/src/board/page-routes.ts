import { fileURLToPath } from 'node:url';
import serveStatic from '@fastify/static';
import type { FastifyInstance } from 'fastify';

/** The build puts the page beside the bundled server. */
const PAGE_FOLDER = fileURLToPath(new URL('./board/', import.meta.url));

const POLICY = [
  "default-src 'none'",
  "script-src 'self'",
  "style-src 'self'",
  "font-src 'self'",
  "img-src 'self'",
  "connect-src 'self'",
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
  "require-trusted-types-for 'script'",
];

const HEADERS = {
  'content-security-policy': POLICY.join('; '),
  'cross-origin-opener-policy': 'same-origin',
  'referrer-policy': 'no-referrer',
  'x-content-type-options': 'nosniff',
};

/** The page holds no data, so it needs no token. */
export async function addPageRoutes(app: FastifyInstance, root = PAGE_FOLDER): Promise<void> {
  // Relative, so that they hold behind a proxy that adds a path.
  for (const path of ['/', '/board']) app.get(path, { schema: { hide: true } }, (_, reply) => reply.redirect('board/'));
  await app.register(serveStatic, {
    root,
    prefix: '/board/',
    decorateReply: false,
    setHeaders(response) {
      for (const [name, value] of Object.entries(HEADERS)) response.setHeader(name, value);
    },
  });
}
