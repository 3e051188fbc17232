import type { FastifyInstance } from 'fastify';
import type { ApiContext } from '../context.ts';

export async function addOpsRoutes(_app: FastifyInstance, _context: ApiContext): Promise<void> {}
