import { issueTicket, redeemTicket, TICKET_SECONDS } from '@muster/db';
import { Refusal } from '@muster/domain';
import type { FastifyInstance } from 'fastify';
import { z } from 'zod';
import { allow } from '../access/allow.ts';
import type { ApiContext } from '../context.ts';
import { bodyOf, documented } from '../http/route.ts';

const presented = z.object({ ticket: z.string().max(200) });

/** A link has to pass through the process list and the browser's history, so it carries a ticket and never a token. */
export function addSignInRoutes(app: FastifyInstance, context: ApiContext): void {
  app.post(
    '/v1/board/tickets',
    {
      ...documented('Make a ticket that signs one browser in to the board, once.', {
        response: { 201: z.object({ ticket: z.string(), expiresInSeconds: z.int() }) },
      }),
      onRequest: allow(context, ['ops']),
    },
    async (request, reply) =>
      reply
        .code(201)
        .send({ ticket: await issueTicket(context.db, request.workspace.id), expiresInSeconds: TICKET_SECONDS }),
  );

  app.post(
    '/v1/board/sessions',
    documented("Trade a ticket for an ops token of the browser's own.", {
      security: [],
      body: presented,
      response: { 201: z.object({ id: z.string(), token: z.string() }) },
    }),
    async (request, reply) => {
      const session = await redeemTicket(context.db, bodyOf(request, presented).ticket);
      if (session) return reply.code(201).send(session);
      throw new Refusal('unauthorized', 'This sign-in link was used already or has expired. Ask for another.');
    },
  );
}
