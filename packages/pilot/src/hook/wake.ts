import { execFile, spawn } from 'node:child_process';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import type { Inbox } from '@muster/domain';
import type { Hook } from '../clients/common/hook-payload.ts';
import { describeConversation } from '../conversation/announce.ts';
import { WAKE_CALL } from '../conversation/orders.ts';
import type { Server } from '../delivery/locate.ts';
import { request } from '../delivery/request.ts';
import { connectionFor, destinationOf } from '../state/connections.ts';
import { readOrigin } from '../state/origins.ts';
import { Seats } from '../state/seats.ts';
import { fingerprint, readText, writeWhole } from '../system/files.ts';
import { Courier } from './server-link.ts';

export interface Vigil {
  hook: Hook;
  dataDir: string;
  env: NodeJS.ProcessEnv;
  /** Codex's process. Claude Code is known to be alive by its end of stdout. */
  clientPid?: number;
}

export const VIGIL_SECONDS = 86_400;
const POLL_MS = 20_000;
const REST_MS = 1000;
/** The ordinary hook, which runs beside this one, has seated the conversation by then. */
const SEATING_MS = 3000;

/** Codex cannot keep a hook waiting, so its vigil is a process of its own. */
export function startCodexVigil({ sessionId }: Hook, dataDir: string): void {
  const args = [
    process.argv[1] ?? '',
    'hook',
    'codex',
    '--data-dir',
    dataDir,
    '--wait',
    `--client-pid=${process.ppid}`,
  ];
  const child = spawn(process.execPath, args, { detached: true, stdio: ['pipe', 'ignore', 'ignore'] });
  child.stdin.end(JSON.stringify({ session_id: sessionId, hook_event_name: 'Stop' }));
}

/**
 * Waits while a conversation is idle, and wakes it when the Lead sends a prompt or a goal. It accepts nothing: the
 * hook of the turn that it causes does. Gives the exit code, of which 2 wakes Claude Code.
 */
export async function keepVigil(vigil: Vigil): Promise<0 | 2> {
  const { client, sessionId } = vigil.hook;
  // Only in a terminal does Claude Code leave this hook in the background; `claude -p` would wait for it.
  if (client === 'claude-code' && vigil.env.CLAUDE_CODE_ENTRYPOINT !== 'cli') return 0;
  if (!(await orderArrives(vigil))) return 0;
  if (client === 'claude-code') {
    console.error(WAKE_CALL);
    return 2;
  }
  await promisify(execFile)('codex', ['queue', `--thread=${sessionId}`, '--message', WAKE_CALL], { timeout: 30_000 });
  return 0;
}

async function orderArrives(vigil: Vigil): Promise<boolean> {
  const began = Date.now();
  // Each turn's end starts a vigil, and only the newest goes on.
  const claimFile = join(vigil.dataDir, 'sessions', `${fingerprint(vigil.hook.sessionId)}.vigil`);
  writeWhole(claimFile, String(process.pid));
  let inbox: Inbox | undefined;
  while (Date.now() - began < VIGIL_SECONDS * 1000 && readText(claimFile) === String(process.pid)) {
    const { seats, server } = lookUp(vigil);
    const seat = seats?.find(vigil.hook.sessionId);
    if (!(await clientLives(vigil))) return false;
    const present = seat?.conversation.connected;
    if (!present && Date.now() - began > SEATING_MS) return false;
    const idle = present && !seat.conversation.run?.open;
    const accepted = seat?.conversation.acceptedOrders ?? [];
    if (idle && inbox?.orders.some(({ kind, orderId }) => kind !== 'stop' && !accepted.includes(orderId))) return true;
    if (idle && seats && server && !inbox) {
      if (!seat.conversation.listening) await sayListening(vigil, seats, server);
      const route = `/v1/instances/${encodeURIComponent(seat.agent.instanceId)}/inbox?waitMs=${POLL_MS}`;
      inbox = await request<Inbox>(server, 'GET', route).catch(() => undefined);
      if (inbox) continue;
    }
    inbox = undefined;
    await sleep(REST_MS);
  }
  return false;
}

/** Read afresh each time, since the port may change and the user may disconnect. */
function lookUp({ hook, dataDir, env }: Vigil): { seats?: Seats; server?: Server } {
  const origin = readOrigin(dataDir, hook.sessionId);
  const connection = origin && connectionFor(dataDir, hook.client, origin.checkout);
  if (!origin || !connection?.wake) return {};
  const { server, serverKey } = destinationOf(dataDir, connection, env);
  return { server, seats: new Seats(dataDir, origin.checkout, serverKey) };
}

async function sayListening({ hook, dataDir }: Vigil, seats: Seats, server: Server): Promise<void> {
  const courier = new Courier(dataDir, server, Infinity);
  await seats.occupy(hook.sessionId, ({ agent, conversation }) => {
    if (conversation.ended || conversation.run?.open) return;
    conversation.listening = true;
    courier.keep(agent, [{ type: 'agent.connected', data: describeConversation(hook.client, conversation) }]);
  });
  await courier.send();
}

/** A poll counts as contact, so a vigil that outlived its client would show a dead agent as idle. */
async function clientLives({ clientPid }: Vigil): Promise<boolean> {
  try {
    if (clientPid) return process.kill(clientPid, 0);
    return await new Promise((resolve) => process.stdout.write('\n', (error) => resolve(!error)));
  } catch {
    return false;
  }
}
