import { type Client, type Hook, parseHook } from '../clients/common/hook-payload.ts';
import { renderReply } from '../clients/common/hook-reply.ts';
import { Step } from '../conversation/step.ts';
import { HANDLERS, takeStep } from '../conversation/take-step.ts';
import { findCheckout } from '../evidence/git/index.ts';
import { connectionFor, destinationOf } from '../state/connections.ts';
import type { Conversation } from '../state/conversation.ts';
import { logTrouble } from '../state/hook-log.ts';
import { forgetOldOrigins, readOrigin, writeOrigin } from '../state/origins.ts';
import { type Seat, Seats } from '../state/seats.ts';
import { fingerprint } from '../system/files.ts';
import { hookBeneathRun } from './beneath-run.ts';
import { type Evidence, plannedActsOf, probeIfDue, resultOf, strayActs } from './gather.ts';
import { Courier } from './server-link.ts';
import { startCodexVigil } from './wake.ts';

export interface HookCall {
  client: Client;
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
const SEND_DEADLINE_MS = 1650;
/** The hooks whose reply can carry an order or an instruction. */
const READS_INBOX = ['SessionStart', 'UserPromptSubmit', 'PreToolUse', 'PostToolUse', 'Stop'];

export async function runHook(call: HookCall): Promise<void> {
  const { dataDir, env, startedAt } = call;
  const hook = parseHook(call.client, call.input);
  if (!HANDLERS.has(hook.event) || (hook.event === 'PostModelRequest' && !hook.error)) return;
  const origin = readOrigin(dataDir, hook.sessionId);
  const checkout = origin?.checkout ?? findCheckout(hook.cwd);
  const connection = connectionFor(dataDir, hook.client, checkout);
  const { server, serverKey } = destinationOf(dataDir, env.MUSTER_RUN_ID ? undefined : connection, env);
  const courier = new Courier(dataDir, server, startedAt + SEND_DEADLINE_MS);
  if (env.MUSTER_RUN_ID) {
    call.print(renderReply(hook, await hookBeneathRun(hook, env, courier, startedAt + GIT_DEADLINE_MS)));
    return env.MUSTER_ENGINE_STREAM ? undefined : courier.send();
  }
  if (origin?.serverKey !== serverKey) writeOrigin(dataDir, hook.sessionId, { checkout, serverKey });
  if (connection?.role === 'lead') return;

  const seats = new Seats(dataDir, checkout, serverKey);
  const held = seats.find(hook.sessionId);
  if (!held && hook.event === 'SessionEnd') return courier.send();
  const seat = held ?? (await seats.occupy(hook.sessionId, (taken) => taken));
  const evidence = await gather(hook, seat, seats, courier, startedAt + GIT_DEADLINE_MS);
  const options = {
    private: connection?.private === true || !['', '0', 'false'].includes(env.MUSTER_PRIVATE ?? ''),
    canReportWork: connection !== undefined,
  };
  const reply = await seats.occupy(hook.sessionId, ({ agent, conversation }) => {
    const step = new Step(hook, conversation, evidence, options);
    if (!isEcho(conversation, call)) takeStep(step, seat.abandonedRunId);
    courier.keep(agent, step.events);
    return step.reply;
  });
  call.print(renderReply(hook, reply));
  const probeError = hook.event === 'SessionStart' && evidence.probe?.snapshot.error;
  if (probeError) logTrouble(dataDir, `The tree of ${checkout} is reported as unknown: ${probeError}`);
  if (connection?.wake && hook.client === 'codex' && ['Stop', 'Interrupt'].includes(hook.event))
    startCodexVigil(hook, dataDir);
  await courier.send();
  if (hook.event === 'SessionEnd') forgetOldOrigins(dataDir);
}

async function gather(hook: Hook, seat: Seat, seats: Seats, courier: Courier, deadline: number): Promise<Evidence> {
  const { agent, conversation } = seat;
  // A poll counts as contact, so the last hooks of an ended conversation make none.
  const straggles = conversation.ended && hook.tool;
  const [inbox, probe, result, strays] = await Promise.all([
    READS_INBOX.includes(hook.event) && !straggles ? courier.inbox(agent.instanceId) : undefined,
    probeIfDue(hook, seats, deadline),
    resultOf(hook, conversation.calls[hook.tool?.id ?? ''], deadline),
    strayActs(hook, conversation, deadline),
  ]);
  const guarded = hook.event === 'PreToolUse' && (inbox ?? conversation).config.enforceAuthority;
  return { inbox, probe, result, strays, planned: guarded ? await plannedActsOf(hook, deadline) : undefined };
}

/** With hooks installed both for the user and for the repository, a client sends each payload twice. */
function isEcho(conversation: Conversation, { input, scope }: HookCall): boolean {
  const digest = fingerprint(input);
  const first = conversation.echoes.findIndex((echo) => echo.startsWith(digest) && echo !== digest + scope);
  conversation.echoes =
    first >= 0 ? conversation.echoes.toSpliced(first, 1) : [...conversation.echoes, digest + scope].slice(-20);
  return first >= 0;
}
