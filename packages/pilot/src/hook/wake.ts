import { spawn } from 'node:child_process';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Inbox } from '@muster/domain';
import { type ClientHooks, LONGEST_WAIT_SECONDS } from '../clients/common/client.ts';
import { isOpenTo, WAKE_CALL } from '../conversation/orders.ts';
import { describeConversation } from '../conversation/step.ts';
import type { Server } from '../delivery/locate.ts';
import { fetchInbox } from '../delivery/request.ts';
import { connectionFor, destinationOf } from '../state/connections.ts';
import { conversationIdOf } from '../state/conversation.ts';
import { lastingHostName } from '../state/host.ts';
import { readOrigin } from '../state/origins.ts';
import { Seats } from '../state/seats.ts';
import { readText, writeWhole } from '../system/files.ts';
import { fingerprint } from '../system/fingerprint.ts';
import { ServerLink } from './server-link.ts';

interface Waiter {
  client: ClientHooks;
  sessionId: string;
  dataDir: string;
  env: NodeJS.ProcessEnv;
  /** The client's process. Without it, the client is known to be alive by its end of stdout. */
  clientPid?: number;
}

const POLL_MS = 20_000;
const REST_MS = 1000;
/** The ordinary hook, which runs beside this one, has seated the conversation by then. */
const SEATING_MS = 3000;

/** Leaves a process behind to wait, for a client that cannot keep a hook waiting. */
export function startWaiter(client: ClientHooks, sessionId: string, dataDir: string): void {
  const options = ['--data-dir', dataDir, '--wait', `--session=${sessionId}`, `--client-pid=${process.ppid}`];
  spawn(process.execPath, [process.argv[1] ?? '', 'hook', client.name, ...options], {
    detached: true,
    stdio: 'ignore',
  }).unref();
}

/**
 * Waits while a conversation is idle, and wakes it when the Lead sends a prompt or a goal. It accepts nothing: the
 * hook of the turn that it causes does. Gives the exit code.
 */
export async function waitAndWake(waiter: Waiter): Promise<number> {
  const { waking } = waiter.client;
  if (!waking?.isPossible(waiter.env) || !(await orderArrives(waiter))) return 0;
  return waking.wake(waiter.sessionId, WAKE_CALL);
}

async function orderArrives(waiter: Waiter): Promise<boolean> {
  const began = Date.now();
  // Each turn's end starts a waiter, and only the newest goes on. One of an earlier release watches this name too.
  const pidFile = join(waiter.dataDir, 'sessions', `${fingerprint(waiter.sessionId)}.vigil`);
  writeWhole(pidFile, String(process.pid));
  let inbox: Inbox | undefined;
  while (Date.now() - began < LONGEST_WAIT_SECONDS * 1000 && readText(pidFile) === String(process.pid)) {
    const { seats, server } = lookUp(waiter);
    const seat = seats?.find(waiter.sessionId);
    if (!(await clientLives(waiter))) return false;
    const present = seat?.conversation.connected;
    if (!present && Date.now() - began > SEATING_MS) return false;
    const idle = present && !seat.conversation.run?.open;
    if (idle && inbox?.orders.some((order) => order.kind !== 'stop' && isOpenTo(seat.conversation, order))) return true;
    if (idle && seats && server && !inbox) {
      const { listening } = seat.conversation;
      const conversationId = conversationIdOf(seat.conversation);
      // The first poll returns at once and precedes the announcement, or the Lead could be told that nobody reads.
      const waitMs = listening ? POLL_MS : 0;
      inbox = await fetchInbox(server, seat.agent.instanceId, waitMs, { conversationId }).catch(() => undefined);
      if (!listening) await sayListening(waiter, seats, server);
      if (inbox) continue;
    }
    inbox = undefined;
    await sleep(REST_MS);
  }
  return false;
}

/** Read afresh each time, since the port may change and the user may disconnect. */
function lookUp({ client, sessionId, dataDir, env }: Waiter): { seats?: Seats; server?: Server } {
  const origin = readOrigin(dataDir, sessionId);
  const connection = origin && connectionFor(dataDir, client.name, origin.checkout);
  if (!origin || !connection?.wake) return {};
  const { server, serverKey } = destinationOf(dataDir, connection, env);
  return { server, seats: new Seats(dataDir, origin.checkout, serverKey) };
}

async function sayListening({ client, sessionId, dataDir }: Waiter, seats: Seats, server: Server): Promise<void> {
  const link = new ServerLink(dataDir, server, Infinity);
  const profile = { host: lastingHostName(dataDir), engine: client.name, can: client.can };
  await seats.occupy(sessionId, ({ agent, conversation }) => {
    if (conversation.ended || conversation.run?.open) return;
    conversation.listening = true;
    link.keep(agent, [{ type: 'agent.connected', data: describeConversation(profile, conversation) }]);
  });
  await link.send();
}

/** A poll counts as contact, so a waiter that outlived its client would show a dead agent as idle. */
async function clientLives({ clientPid }: Waiter): Promise<boolean> {
  try {
    if (clientPid) return process.kill(clientPid, 0);
    return await new Promise((resolve) => process.stdout.write('\n', (error) => resolve(!error)));
  } catch {
    return false;
  }
}
