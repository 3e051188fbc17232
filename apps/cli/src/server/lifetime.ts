import type { FastifyInstance } from 'fastify';

const DRAIN_MS = 20_000;

export interface Service {
  stop(): Promise<void>;
}

type Defer = (undo: () => unknown) => void;

/** Starts a service from parts. They are stopped in reverse order, also when the start fails halfway. */
export async function assemble<Parts extends object>(
  start: (defer: Defer) => Promise<Parts>,
): Promise<Parts & Service> {
  const undos: (() => unknown)[] = [];
  async function stop(): Promise<void> {
    for (let undo = undos.pop(); undo; undo = undos.pop()) await undo();
  }
  try {
    return { ...(await start((undo) => undos.push(undo))), stop };
  } catch (error) {
    await stop();
    throw error;
  }
}

/** Gives the URL. */
export function listen(app: FastifyInstance, host: string, port: number): Promise<string> {
  return app.listen({ host, port }).catch((error: NodeJS.ErrnoException) => {
    if (error.code === 'EADDRINUSE')
      throw new Error(`Port ${port} on ${host} is in use. Stop what holds it, or give another --port.`);
    throw new Error(
      `Cannot listen on ${host}:${port} (${error.code ?? error.message}). Give another --host or --port.`,
    );
  });
}

/** Runs a service until SIGTERM or SIGINT, then drains it. A signal during the start is not lost. */
export async function runUntilSignal(start: () => Promise<Service>): Promise<void> {
  const signalled = new Promise((resolve) => process.once('SIGTERM', resolve).once('SIGINT', resolve));
  const service = await start();
  await signalled;
  setTimeout(() => {
    console.error(`muster: still draining after ${DRAIN_MS / 1000} s, so it stops now. No acknowledged event is lost.`);
    process.exit(1);
  }, DRAIN_MS);
  await service.stop();
  // A queue client that is still trying to reconnect would keep the process alive.
  process.exit(0);
}
