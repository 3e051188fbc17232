import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';
import { type Server, startServer } from '../harness/server.ts';
import type { Stage } from '../harness/stage.ts';

const here = (path: string): string => fileURLToPath(new URL(path, import.meta.url));

/** Bundled as Muster is: under tsx, the shared fold would run slower in a baseline than in the product. */
export async function startBaseline(
  stage: Stage,
  name: 'bare' | 'emmett' | 'fold-on-read',
  databaseUrl: string,
): Promise<Server> {
  const outfile = here(`../dist/${name}.js`);
  await build({
    entryPoints: [here(`${name}.ts`)],
    outfile,
    bundle: true,
    platform: 'node',
    format: 'esm',
    external: ['fastify', 'pg', 'kysely', 'zod', 'bullmq', 'ioredis', '@event-driven-io/*'],
  });
  return startServer(stage, [outfile], { DATABASE_URL: databaseUrl });
}
