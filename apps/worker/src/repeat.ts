import { setTimeout as sleep } from 'node:timers/promises';
import type { Logger } from 'pino';
import type { Duty } from './duty.ts';

/** Runs `step` again and again, `everyMs` apart. Failures in a row are logged once, and never end the duty. */
export function repeat(
  name: string,
  everyMs: number,
  log: Logger,
  step: (stopping: AbortSignal) => Promise<void>,
): Duty {
  const stopping = new AbortController();
  const running = (async () => {
    let failing = false;
    while (!stopping.signal.aborted) {
      try {
        await step(stopping.signal);
        if (failing) log.info(`${name} works again`);
        failing = false;
      } catch (error) {
        if (!failing) log.warn({ reason: (error as Error).message }, `${name} failed, and will be tried again`);
        failing = true;
      }
      await sleep(everyMs, undefined, { signal: stopping.signal }).catch(() => {});
    }
  })();
  return {
    stop() {
      stopping.abort();
      return running;
    },
  };
}
