import { join } from 'node:path';
import type { Edit } from '../clients/common/edits.ts';
import { localFilePath, type Remote, remotesFolder } from '../delivery/locate.ts';
import { type RequestError, request } from '../delivery/request.ts';
import { readText } from '../system/files.ts';
import { fingerprint } from '../system/fingerprint.ts';

/** Its tokens go in a `local.json` of their own, so that no client's settings, and no repository, ever hold one. */
export function keepRemote(dataDir: string, remote: Remote): { remoteDir: string; edits: Edit[] } {
  const text = `${JSON.stringify(remote, null, 2)}\n`;
  const remoteDir = join(remotesFolder(dataDir), fingerprint(text));
  const file = localFilePath(remoteDir);
  return { remoteDir, edits: readText(file) === text ? [] : [{ file, subject: `the tokens for ${remote.url}`, text }] };
}

/** Throws for a token that the server rejects. A server that is away only earns a warning, since events wait. */
export async function tryRemote({ url, runnerToken, leadToken }: Remote): Promise<string | undefined> {
  for (const token of [runnerToken, leadToken]) {
    if (!token) continue;
    // Any valid token gets past authentication here, and the call changes nothing.
    const error = await request({ url, token }, 'GET', '/v1/events?limit=1', { timeoutMs: 5000 }).then(
      () => undefined,
      (refusal: RequestError) => refusal,
    );
    const whose = token === runnerToken ? 'runner' : "Lead's";
    if (error?.status === 401) throw new Error(`${url} rejects the ${whose} token: ${error.message}`);
    if (error && error.status !== 403) return `The tokens could not be checked. ${error.message}`;
  }
  return undefined;
}
