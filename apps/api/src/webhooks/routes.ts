import { findWebhook, latestDeliveries, NOTICE_TYPES, removeWebhook, setWebhook } from '@muster/db';
import type { Warning } from '@muster/domain';
import { warningList, withWarnings } from '@muster/payload';
import type { FastifyInstance } from 'fastify';
import { z } from 'zod';
import { allow } from '../access/allow.ts';
import type { ApiContext } from '../context.ts';
import { addRoute, bodyOf, NO_CONTENT, untilGone } from '../http/route.ts';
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

  addRoute(app, 'PUT /v1/webhook', {
    id: 'setWebhook',
    summary: "Set the workspace's webhook, and get its signing secret.",
    body: setting,
    replies: { 200: z.object({ ...shown, secret: z.string(), warnings: warningList }) },
    onRequest,
    async handle(request) {
      const warnings: Warning[] = [];
      const { url, types: wanted, rotateSecret = false } = bodyOf(request, setting, warnings);
      const chosen = NOTICE_TYPES.filter((type) => wanted?.includes(type) ?? true);
      const secret = await setWebhook(db, request.workspace.id, { url, types: chosen }, rotateSecret);
      return withWarnings({ origin: new URL(url).origin, types: chosen, secret }, warnings);
    },
  });

  addRoute(app, 'GET /v1/webhook', {
    id: 'readWebhook',
    summary: 'Show the webhook and its latest deliveries.',
    replies: { 200: z.object({ ...shown, deliveries: z.array(delivery) }) },
    onRequest,
    async handle({ workspace }) {
      const webhook = await findWebhook(db, workspace.id);
      if (!webhook) throw noWebhook();
      const deliveries = await latestDeliveries(db, workspace.id, DELIVERIES_SHOWN);
      return { origin: new URL(webhook.url).origin, types: webhook.types, deliveries: deliveries.map(viewDelivery) };
    },
  });

  addRoute(app, 'DELETE /v1/webhook', {
    id: 'removeWebhook',
    summary: 'Remove the webhook, with what it has not sent.',
    replies: NO_CONTENT,
    onRequest,
    async handle({ workspace }) {
      if (!(await removeWebhook(db, workspace.id))) throw noWebhook();
    },
  });

  addRoute(app, 'POST /v1/webhook/test', {
    id: 'testWebhook',
    summary: 'Have a worker send one test notice, and say how it went.',
    replies: { 200: delivery },
    onRequest,
    handle: ({ workspace }, reply) => sendTest(db, workspace.id, untilGone(reply, context.closing)),
  });
}
