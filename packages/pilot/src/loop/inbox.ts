import { setTimeout as sleep } from 'node:timers/promises';
import type { Inbox } from '@muster/domain';
import { backoffMs, fetchInbox, RequestError } from '../delivery/request.ts';
import type { LiveAgent } from '../reporter/live-agent.ts';

/** Shorter than the idle limit of common proxies. */
const LONG_POLL_MS = 25_000;

export const pause = (ms: number, signal: AbortSignal): Promise<void> =>
  sleep(ms, undefined, { signal }).catch(() => {});

/** Waits out an absent server. Throws only where the token is refused; gives nothing once `signal` fires. */
export async function readInbox(
  { site, instanceId, outbox, warn }: LiveAgent,
  signal: AbortSignal,
  backlog: boolean,
): Promise<Inbox | undefined> {
  for (let failures = 0; !signal.aborted; failures++) {
    try {
      const waitMs = failures === 0 ? LONG_POLL_MS : 0;
      const inbox = await fetchInbox(site.server(), instanceId, waitMs, {
        signal,
        backlog,
        timeoutMs: waitMs + 15_000,
      });
      if (failures > 0) void outbox.send();
      return inbox;
    } catch (error) {
      if (signal.aborted) break;
      const { status, retryAfterMs } = error instanceof RequestError ? error : ({} as RequestError);
      if (status === 401 || status === 403) throw error;
      if (failures === 1) warn(`Orders cannot be read; trying again. ${(error as Error).message}`);
      await pause(backoffMs(failures, retryAfterMs), signal);
    }
  }
  return undefined;
}
