import type { Attempt } from '@muster/db';
import { Webhook } from 'standardwebhooks';

export const POST_TIMEOUT_MS = 10_000;

/** Its `reason` is stored and logged, so it never quotes the URL or the receiver's reply. */
export interface Failure {
  reason: string;
  /** Another attempt would do no better. */
  final?: boolean;
}

/** Where a workspace's ops are not trusted with the workers' network, the operator lists the hosts to post to. */
function isAllowed(url: string): boolean {
  const hosts = process.env.MUSTER_WEBHOOK_HOSTS?.toLowerCase().match(/[^\s,]+/g);
  return hosts?.includes(new URL(url).hostname) ?? true;
}

function failureOf(status: number): Failure {
  if (status >= 300 && status < 400) return { reason: `the receiver answered ${status}, and no redirect is followed` };
  return { reason: `the receiver answered ${status}`, final: status === 410 };
}

/** Signs and posts one notice. Gives nothing if the receiver took it. */
export async function post({ id, url, secret, body }: Attempt): Promise<Failure | undefined> {
  if (!isAllowed(url)) return { reason: "its host is not in the worker's MUSTER_WEBHOOK_HOSTS", final: true };
  const now = new Date();
  const headers = {
    'content-type': 'application/json',
    'user-agent': 'Muster',
    'webhook-id': id,
    'webhook-timestamp': String(Math.floor(now.getTime() / 1000)),
    'webhook-signature': new Webhook(secret).sign(id, now, body),
  };
  try {
    const signal = AbortSignal.timeout(POST_TIMEOUT_MS);
    const response = await fetch(url, { method: 'POST', headers, body, redirect: 'manual', signal });
    await response.body?.cancel().catch(() => {});
    return response.ok ? undefined : failureOf(response.status);
  } catch (error) {
    const { name, cause } = error as Error & { cause?: NodeJS.ErrnoException };
    if (name === 'TimeoutError') return { reason: `the receiver did not answer in ${POST_TIMEOUT_MS / 1000} s` };
    return { reason: `the receiver could not be reached${cause?.code ? ` (${cause.code})` : ''}` };
  }
}
