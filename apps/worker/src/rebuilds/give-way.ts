import { subscribe, unsubscribe } from 'node:diagnostics_channel';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { setImmediate, setTimeout as sleep } from 'node:timers/promises';

const REQUESTS = 'http.server.request.start';
/** A request that is older is a long poll, which needs no thread. */
const PROMPT_MS = 200;
/** For this long after a request, another is expected. */
const EXPECTING_MS = 1000;
const REST_FACTOR = 5;

/**
 * In `muster serve` a rebuild shares its thread with the API. It rests while a request is being answered, and under
 * constant load keeps a sixth of the time.
 */
export class GiveWay {
  private readonly answering = new Map<ServerResponse, number>();
  private requestedAt = -Infinity;
  private resumedAt = performance.now();

  private readonly heard = (message: unknown): void => {
    const { request, response } = message as { request: IncomingMessage; response: ServerResponse };
    if (request.url?.startsWith('/v1/rebuilds')) return;
    this.requestedAt = performance.now();
    this.answering.set(response, this.requestedAt);
    response.once('close', () => this.answering.delete(response));
  };

  constructor() {
    subscribe(REQUESTS, this.heard);
  }

  get expectsRequests(): boolean {
    return performance.now() - this.requestedAt < EXPECTING_MS;
  }

  /** Call it between short pieces of work. */
  async pause(): Promise<void> {
    const now = performance.now();
    const until = now + Math.min(PROMPT_MS, (now - this.resumedAt) * REST_FACTOR);
    await setImmediate();
    while (this.isAnswering && performance.now() < until) await sleep(1);
    this.resumedAt = performance.now();
  }

  close(): void {
    unsubscribe(REQUESTS, this.heard);
    this.answering.clear();
  }

  private get isAnswering(): boolean {
    for (const [response, since] of this.answering) {
      if (performance.now() - since < PROMPT_MS) return true;
      this.answering.delete(response);
    }
    return false;
  }
}
