import type { FastifyInstance } from 'fastify';
import type { ApiContext } from '../context.ts';
import { addOrderRoutes } from './orders/routes.ts';
import { addPageRoutes } from './page-routes.ts';
import { addSignInRoutes } from './sign-in-routes.ts';
import { addViewRoutes } from './view-routes.ts';

export async function addBoardRoutes(app: FastifyInstance, context: ApiContext): Promise<void> {
  await addPageRoutes(app, context.boardFolder);
  await app.register(async (data) => {
    data.addHook('onRequest', async (_request, reply) => void reply.header('cache-control', 'no-store'));
    addSignInRoutes(data, context);
    addViewRoutes(data, context);
    addOrderRoutes(data, context);
  });
}
