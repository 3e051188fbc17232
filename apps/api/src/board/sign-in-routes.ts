import { issueTicket, redeemTicket, TICKET_SECONDS } from '@muster/db';
import { Refusal, storable } from '@muster/domain';
import type { FastifyInstance } from 'fastify';
import { z } from 'zod';
import { allow } from '../access/allow.ts';
import type { ApiContext } from '../context.ts';
import { addRoute, bodyOf } from '../http/route.ts';

const presented = z.object({ ticket: z.string().max(200).overwrite(storable) });

/** A link has to pass through the process list and the browser's history, so it carries a ticket and never a token. */
export function addSignInRoutes(app: FastifyInstance, context: ApiContext): void {
  addRoute(app, 'POST /v1/board/tickets', {
    id: 'createBoardTicket',
    summary: 'Make a ticket that signs one browser in to the board, once.',
    replies: { 201: z.object({ ticket: z.string(), expiresInSeconds: z.int() }) },
    onRequest: allow(context, ['ops']),
    handle: async ({ workspace, principal }) => ({
      ticket: await issueTicket(context.db, workspace.id, principal.tokenId),
      expiresInSeconds: TICKET_SECONDS,
    }),
  });

  addRoute(app, 'POST /v1/board/sessions', {
    id: 'createBoardSession',
    summary: "Trade a ticket for an ops token of the browser's own.",
    body: presented,
    replies: { 201: z.object({ id: z.string(), token: z.string() }) },
    async handle(request) {
      const session = await redeemTicket(context.db, bodyOf(request, presented).ticket);
      if (session) return session;
      throw new Refusal('unauthorized', 'This sign-in link was used already or has expired. Ask for another.');
    },
  });
}
