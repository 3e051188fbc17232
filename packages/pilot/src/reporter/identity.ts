import { join } from 'node:path';
import { countChars, LIMITS, takeChars } from '@muster/domain';
import type { SpoolAgent } from '../delivery/parcels.ts';
import { request } from '../delivery/request.ts';
import type { ConnectOptions } from '../sdk-types/api.ts';
import { lastingHostName } from '../state/host.ts';
import { writeWhole } from '../system/files.ts';
import { fingerprint } from '../system/fingerprint.ts';
import { readJson } from '../system/json-file.ts';
import { releaseLock, takeLock } from '../system/process-lock.ts';
import { slugOf } from '../system/slug.ts';
import type { Site } from './site.ts';

interface Bearer {
  kind: 'ops' | 'agent' | 'runner';
  instanceId?: string;
}

export interface Identity {
  agent: SpoolAgent;
  leave(): Promise<void>;
}

const HOUR_MS = 3_600_000;

/** Whom a process that stays reports as: the agent that it names, else a seat of its checkout. */
export async function identify(options: ConnectOptions, site: Site): Promise<Identity> {
  const agent = await namedAgent(options, site);
  return agent ? { agent, leave: async () => {} } : takeSeat(site);
}

/** The agent that the options or the token name, if they name one. A name is one agent across a machine. */
export async function namedAgent({ name, instanceId }: ConnectOptions, site: Site): Promise<SpoolAgent | undefined> {
  const shown = name?.trim();
  if (shown !== undefined && (shown === '' || countChars(shown) > LIMITS.nameChars)) {
    throw new Error(`An agent's name takes 1 to ${LIMITS.nameChars} characters.`);
  }
  const bearer = instanceId ? undefined : await whoHolds(site);
  if (bearer?.kind === 'ops') {
    throw new Error('An ops token has no Lead to report to. Use a runner or agent token, or give an instance id.');
  }
  const id = instanceId || (bearer?.kind === 'agent' && bearer.instanceId);
  if (id) return { instanceId: id, name: shown ?? takeChars(id, LIMITS.nameChars) };
  if (!shown) return undefined;
  const stem = slugOf(shown)?.slice(0, 24) ?? 'agent';
  const place = fingerprint([lastingHostName(site.dataDir), site.server().token, shown].join('\n')).slice(0, 8);
  return { instanceId: `${stem}-${place}`, name: shown };
}

/** Asked once a token, so that later starts do not need the server. */
async function whoHolds({ server, dataDir, isLocal }: Site): Promise<Bearer> {
  if (isLocal) return { kind: 'runner' };
  const file = join(dataDir, 'bearers', `${fingerprint(server().token)}.json`);
  const known = readJson<Bearer>(file);
  if (known) return known;
  const bearer = await request<Bearer | undefined>(server(), 'GET', '/v1/whoami', { timeoutMs: 10_000 });
  if (!bearer?.kind) throw new Error(`${server().url} did not say whose token this is. Is it a Muster server?`);
  writeWhole(file, JSON.stringify(bearer));
  return bearer;
}

/** One of the checkout's seats, for as long as this process lives. After a crash the next process gets the same one. */
async function takeSeat({ seats, dataDir, checkout }: Site): Promise<Identity> {
  const lockOf = (number: number): string => join(dataDir, 'pilots', `${fingerprint(checkout)}-${number}.pid`);
  let number = 1;
  while (takeLock(lockOf(number)) !== undefined) number++;
  const sit = (ended: boolean): Promise<SpoolAgent> =>
    seats.occupy(`process:${number}`, ({ agent, conversation }) => {
      // Dated ahead, so that a machine that sleeps overnight keeps its seat.
      Object.assign(conversation, { ended, heardAt: Date.now() + 24 * HOUR_MS });
      return agent;
    });
  const agent = await sit(false);
  const renewal = setInterval(() => sit(false).catch(() => {}), HOUR_MS).unref();
  const leave = async (): Promise<void> => {
    clearInterval(renewal);
    await sit(true);
    releaseLock(lockOf(number));
  };
  return { agent, leave };
}
