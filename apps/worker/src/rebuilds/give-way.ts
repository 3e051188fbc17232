import { subscribe, unsubscribe } from 'node:diagnostics_channel';
import type { IncomingMessage } from 'node:http';
import { setImmediate, setTimeout as sleep } from 'node:timers/promises';

const REQUESTS = 'http.server.request.start';
/** About as long as a status read takes. */
const BUSY_FOR_MS = 30;
const REST_FACTOR = 3;

/** In `muster serve` a rebuild shares its thread with the API. It takes a quarter of it while requests come, else all. */
export class GiveWay {
  private requestedAt = -Infinity;

  private readonly heard = (message: unknown): void => {
    const { url } = (message as { request: IncomingMessage }).request;
    if (!url?.startsWith('/v1/rebuilds')) this.requestedAt = performance.now();
  };

  constructor() {
    subscribe(REQUESTS, this.heard);
  }

  get busy(): boolean {
    return performance.now() - this.requestedAt < BUSY_FOR_MS;
  }

  async after(workedMs: number): Promise<void> {
    await setImmediate();
    if (this.busy) await sleep(Math.min(BUSY_FOR_MS, workedMs * REST_FACTOR));
  }

  close(): void {
    unsubscribe(REQUESTS, this.heard);
  }
}
