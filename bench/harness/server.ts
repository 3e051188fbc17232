import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { promisify } from 'node:util';
import type { Stage } from './stage.ts';

export interface Server {
  port: number;
  residentMb(): Promise<number>;
  stop(): Promise<void>;
}

const ADDRESS = /http:\/\/127\.0\.0\.1:(\d+)/;

/** Runs Node on `args` until the stage is cleared. The server is up once `stream` names its address. */
export async function startServer(
  stage: Stage,
  args: string[],
  env: Record<string, string>,
  stream: 'stdout' | 'stderr' = 'stdout',
): Promise<Server> {
  const child = spawn(process.execPath, args, {
    env: { HOME: stage.folder(), NODE_ENV: 'production', ...env },
    stdio: ['ignore', 'pipe', 'pipe'],
  });
  const exited = once(child, 'exit');
  const abandon = (): boolean => child.kill('SIGKILL');
  process.once('exit', abandon);
  async function stop(): Promise<void> {
    child.kill('SIGTERM');
    await exited;
    process.off('exit', abandon);
  }
  stage.defer(stop);

  child.stdout.resume();
  createInterface(child.stderr).on('line', (line) => line.startsWith('{"level":30') || console.error(line));
  const port = await new Promise<number>((resolve, reject) => {
    createInterface(child[stream]).on('line', (line) => {
      const found = ADDRESS.exec(line);
      if (found) resolve(Number(found[1]));
    });
    void exited.then(() => reject(new Error(`node ${args.join(' ')} ended before it listened.`)));
  });

  async function residentMb(): Promise<number> {
    const { stdout } = await promisify(execFile)('ps', ['-o', 'rss=', '-p', String(child.pid)]);
    return (Number(stdout) * 1024) / 1e6;
  }
  return { port, residentMb, stop };
}
