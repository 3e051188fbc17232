import type { ApiProgram } from './rig/index.ts';

/** Shorter than a long freeze, so that a request can be sent again while its first try is still on its way. */
const TIMEOUT_MS = 3000;

export interface Reply<Body> {
  status: number;
  body: Body;
}

/** Nothing, where the API did not answer. */
export async function call<Body>(
  api: ApiProgram,
  token: string,
  method: string,
  route: string,
  sent?: unknown,
): Promise<Reply<Body> | undefined> {
  const request = { method, headers: { authorization: `Bearer ${token}` }, body: JSON.stringify(sent) };
  try {
    const response = await fetch(api.url + route, { ...request, signal: AbortSignal.timeout(TIMEOUT_MS) });
    return { status: response.status, body: (await response.json()) as Body };
  } catch {
    return undefined;
  }
}
