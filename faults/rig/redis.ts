import getPort from 'get-port';
import { Program } from './program.ts';

export interface Redis {
  url: string;
  program: Program;
}

/** A `redis-server` that saves nothing, so that it comes back empty. */
export async function startRedis(): Promise<Redis> {
  const port = await getPort({ host: '127.0.0.1' });
  const settings = ['--bind', '127.0.0.1', '--port', String(port), '--save', '', '--appendonly', 'no'];
  const program = new Program('redis-server', ['redis-server', ...settings], process.env, /Ready to accept/);
  await program.start();
  return { url: `redis://127.0.0.1:${port}`, program };
}
