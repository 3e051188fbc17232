import { findWebhook, latestDeliveries, NOTICE_TYPES, removeWebhook, setWebhook } from '@muster/db';
import type { Warning } from '@muster/domain';
import type { FastifyInstance } from 'fastify';
import { z } from 'zod';
import { allow } from '../access/allow.ts';
import type { ApiContext } from '../context.ts';
import { bodyOf, documented, untilGone, warningList, withWarnings } from '../http/route.ts';
import { delivery, noWebhook, sendTest, viewDelivery } from './deliveries.ts';

const URL_CHARS = 2000;
const DELIVERIES_SHOWN = 20;

const types = z.array(z.enum(NOTICE_TYPES));
const setting = z.object({
  url: z
    .url({
      protocol: /^https?$/,
      normalize: true,
      abort: true,
      error: 'is not a URL; send one that starts with https://',
    })
    .max(URL_CHARS)
    .refine((url) => !new URL(url).username && !new URL(url).password, {
      error: 'holds a user name or password; leave them out, and have the receiver check the signature',
    }),
  types: types.min(1).optional(),
  rotateSecret: z.boolean().optional(),
});
/** The rest of the URL is never shown: for Slack, it is the credential. */
const shown = { origin: z.string(), types };

export function addWebhookRoutes(app: FastifyInstance, context: ApiContext): void {
  const { db } = context;
  const onRequest = allow(context, ['ops']);

  app.put(
    '/v1/webhook',
    {
      ...documented("Set the workspace's webhook, and get its signing secret.", {
        body: setting,
        response: { 200: z.object({ ...shown, secret: z.string(), warnings: warningList }) },
      }),
      onRequest,
    },
    async (request) => {
      const warnings: Warning[] = [];
      const { url, types: wanted, rotateSecret = false } = bodyOf(request, setting, warnings);
      const chosen = NOTICE_TYPES.filter((type) => wanted?.includes(type) ?? true);
      const secret = await setWebhook(db, request.workspace.id, { url, types: chosen }, rotateSecret);
      return withWarnings({ origin: new URL(url).origin, types: chosen, secret }, warnings);
    },
  );

  app.get(
    '/v1/webhook',
    {
      ...documented('Show the webhook and its latest deliveries.', {
        response: { 200: z.object({ ...shown, deliveries: z.array(delivery) }) },
      }),
      onRequest,
    },
    async ({ workspace }) => {
      const webhook = await findWebhook(db, workspace.id);
      if (!webhook) throw noWebhook();
      const deliveries = await latestDeliveries(db, workspace.id, DELIVERIES_SHOWN);
      return { origin: new URL(webhook.url).origin, types: webhook.types, deliveries: deliveries.map(viewDelivery) };
    },
  );

  app.delete(
    '/v1/webhook',
    {
      ...documented('Remove the webhook, with what it has not sent.', { response: { 204: z.undefined() } }),
      onRequest,
    },
    async ({ workspace }, reply) => {
      if (!(await removeWebhook(db, workspace.id))) throw noWebhook();
      return reply.code(204).send();
    },
  );

  app.post(
    '/v1/webhook/test',
    {
      ...documented('Have a worker send one test notice, and say how it went.', { response: { 200: delivery } }),
      onRequest,
    },
    ({ workspace }, reply) => sendTest(db, workspace.id, untilGone(reply, context.closing)),
  );
}
