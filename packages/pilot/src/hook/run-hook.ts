import { randomUUID } from 'node:crypto';
import { Follower } from '../checkouts/follower.ts';
import { forgetOldCheckouts } from '../checkouts/pruning.ts';
import type { ClientHooks, Heard, Payload } from '../clients/common/client.ts';
import { isCallSignal, type Reply, type Signal } from '../conversation/signal.ts';
import { type Circumstances, Step } from '../conversation/step.ts';
import { takeStep } from '../conversation/take-step.ts';
import type { SpoolAgent } from '../delivery/parcels.ts';
import { PushLedger } from '../evidence/acts/push-ledger.ts';
import { findCheckout } from '../evidence/git/checkout.ts';
import { type Connection, connectionFor, destinationOf } from '../state/connections.ts';
import type { Conversation } from '../state/conversation.ts';
import { logTrouble } from '../state/hook-log.ts';
import { lastingHostName } from '../state/host.ts';
import { forgetOldOrigins, readOrigin, writeOrigin } from '../state/origins.ts';
import { Seats } from '../state/seats.ts';
import { fingerprint } from '../system/fingerprint.ts';
import { asRecord } from '../system/loose-json.ts';
import { hookBeneathRun } from './beneath-run.ts';
import { followLandings } from './follow-landings.ts';
import { gatherEvidence } from './gather.ts';
import { readTranscripts } from './read-transcripts.ts';
import { ServerLink } from './server-link.ts';
import { startWaiter } from './wake.ts';
import { hookWithoutSeat, type Progress } from './without-seat.ts';

interface HookCall {
  client: ClientHooks;
  input: string;
  dataDir: string;
  /** Whether the hook was installed for the user or for one repository. */
  scope: string;
  env: NodeJS.ProcessEnv;
  startedAt: number;
  /** Called before the events are sent, so that a slow server cannot cost the client its reply. */
  print(reply: string): void;
}

/** Counted from the hook's start. They leave Node time to start and exit within two seconds. */
const GIT_DEADLINE_MS = 1100;
export const SEND_DEADLINE_MS = 1650;

/** The parser's own message quotes its input, which must not reach the log. */
export function parsePayload(input: string): Payload {
  try {
    return asRecord(JSON.parse(input));
  } catch {
    throw new Error(`The ${input.length} characters on stdin are not JSON.`);
  }
}

/** Reports one payload and answers it. Gives the signal that it held. */
export async function runHook(call: HookCall): Promise<Signal | undefined> {
  const payload = parsePayload(call.input);
  const heard = call.client.readPayload(payload, call.env);
  if (heard) await hear(heard, call, (reply) => call.print(call.client.writeReply(reply, payload)));
  return heard?.signal;
}

async function hear(heard: Heard, call: HookCall, answer: (reply: Reply) => void): Promise<void> {
  const { client, dataDir, env, startedAt } = call;
  const { signal, sessionId } = heard;
  const deadline = startedAt + GIT_DEADLINE_MS;
  const origin = readOrigin(dataDir, sessionId);
  const checkout = origin?.checkout ?? findCheckout(heard.cwd);
  const connection = connectionFor(dataDir, client.name, checkout);
  const { server, serverKey } = destinationOf(dataDir, env.MUSTER_RUN_ID ? undefined : connection, env);
  const link = new ServerLink(dataDir, server, startedAt + SEND_DEADLINE_MS);
  const followerOf = (agent: SpoolAgent): Follower =>
    new Follower({ dataDir, agent, serverKey, deadline, holds: (id) => link.holdsSnapshot(agent.instanceId, id) });
  const log = (error: Error): void => logTrouble(dataDir, error.message);
  if (env.MUSTER_RUN_ID) {
    const { MUSTER_INSTANCE_ID: instanceId } = env;
    if (instanceId && isCallSignal(signal))
      await followerOf({ instanceId, name: instanceId }).noteReach(signal.call).catch(log);
    answer(await hookBeneathRun(signal, client.can, env, link, deadline, dataDir));
    return env.MUSTER_ENGINE_STREAM && !link.mustSend ? undefined : link.send();
  }
  const remember = (): void => {
    if (origin?.serverKey !== serverKey) writeOrigin(dataDir, sessionId, { checkout, serverKey });
  };
  if (connection?.role === 'lead') return remember();

  const seats = new Seats(dataDir, checkout, serverKey);
  const held = seats.find(sessionId);
  if (!held && signal.kind === 'session.ended') return link.send();
  const progress: Progress = {};
  const inSeat = async (): Promise<Reply> => {
    remember();
    const seat = held ?? (await seats.occupy(sessionId, (taken) => taken));
    const follower = followerOf(seat.agent);
    const pushes = new PushLedger(dataDir, seat.agent.instanceId);
    const gathered = await gatherEvidence(heard, seat, { pushes, client, seats, link, follower, deadline });
    const isPrivate = [findCheckout(heard.cwd), seat.conversation.focus?.path].some(
      (other) => other && other !== checkout && connectionFor(dataDir, client.name, other)?.private,
    );
    progress.evidence = gathered;
    const reply = await seats.occupy(sessionId, ({ agent, conversation }) => {
      const evidence = { ...gathered, transcript: readTranscripts(client, heard, conversation.transcript) };
      const step = new Step(signal, conversation, evidence, circumstancesOf(call, connection, isPrivate));
      if (!isEcho(conversation, call)) takeStep(step, seat.abandonedRunId);
      link.keep(agent, step.events);
      progress.reply = step.reply;
      return step.reply;
    });
    await followLandings(gathered.probe, seat.agent, { dataDir, link, deadline }).catch(log);
    if (reply.deny && signal.kind === 'call.starting') {
      pushes.end(signal.call.id ?? '');
      await follower.dropCall(signal.call, sessionId);
    }
    return reply;
  };
  const reply = await inSeat().catch((error: Error) => {
    log(error);
    return hookWithoutSeat(signal, {
      ...progress,
      error,
      seat: seats.peek(sessionId),
      can: client.can,
      link,
      deadline,
    });
  });
  answer(reply);
  const probeError = signal.kind === 'session.started' && progress.evidence?.probe?.snapshot.error;
  if (probeError) logTrouble(dataDir, `The tree of ${checkout} is reported as unknown: ${probeError}`);
  const idles = signal.kind === 'turn.ended' || signal.kind === 'turn.interrupted';
  if (connection?.wake && idles && client.waking?.waiter === 'process') startWaiter(client, sessionId, dataDir);
  await link.send();
  if (signal.kind !== 'session.ended') return;
  forgetOldOrigins(dataDir);
  forgetOldCheckouts(dataDir);
}

function circumstancesOf(
  { client, dataDir, env }: HookCall,
  connection: Connection | undefined,
  inPrivateCheckout: boolean,
): Circumstances {
  return {
    host: lastingHostName(dataDir),
    engine: client.name,
    can: client.can,
    now: Date.now(),
    newRunId: () => `turn-${randomUUID().slice(0, 8)}`,
    private:
      inPrivateCheckout || connection?.private === true || !['', '0', 'false'].includes(env.MUSTER_PRIVATE ?? ''),
    canReportWork: connection !== undefined,
  };
}

/** With hooks installed both for the user and for the repository, a client sends each payload twice. */
function isEcho(conversation: Conversation, { input, scope }: HookCall): boolean {
  const digest = fingerprint(input);
  const first = conversation.echoes.findIndex((echo) => echo.startsWith(digest) && echo !== digest + scope);
  conversation.echoes =
    first >= 0 ? conversation.echoes.toSpliced(first, 1) : [...conversation.echoes, digest + scope].slice(-20);
  return first >= 0;
}
