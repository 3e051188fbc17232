import type { PilotEvent } from '@muster/domain';
import type { Client } from '../clients/common/hook-payload.ts';
import type { SpoolAgent } from '../delivery/index.ts';
import { dataDir } from '../delivery/locate.ts';
import { namedAgent } from '../reporter/identity.ts';
import { findSite, type Site } from '../reporter/site.ts';
import type { ConnectOptions } from '../sdk-types/api.ts';
import { connectionFor, destinationOf } from '../state/connections.ts';
import type { Conversation } from '../state/conversation.ts';
import { readOrigin } from '../state/origins.ts';
import { type Seat, Seats } from '../state/seats.ts';

/** Whom one `muster report` speaks for. */
export interface Speaker {
  site: Site;
  /** The run that the call happens inside, which is not the caller's to start or end. */
  enclosing?: { runId?: string };
  /** The shell lines that a hook has seen begin, and will read when they end. */
  hookedLines?: string[];
  agentFor(events: PilotEvent[]): Promise<SpoolAgent>;
}

const SESSION_VARIABLES: [Client, string][] = [
  ['claude-code', 'CLAUDE_CODE_SESSION_ID'],
  ['codex', 'CODEX_THREAD_ID'],
];
const SCRIPT_SESSION = 'report';

/** In order: the agent named, the run or the conversation around the call, the token's agent, a seat in the checkout. */
export async function findSpeaker(options: ConnectOptions): Promise<Speaker> {
  const isNamed = options.name !== undefined || options.instanceId !== undefined;
  const around = isNamed ? undefined : (parentRun(options) ?? conversation(options));
  if (around) return around;
  const site = findSite(options);
  const calling = isNamed ? undefined : site.seats.findBy(isCallingReport);
  if (calling) return onSeat(site, calling);
  const named = await namedAgent(options, site);
  return { site, agentFor: async (events) => named ?? seatFor(site, events) };
}

/** Finds the conversation where its client, or the user's shell policy, keeps the session's id out of the environment. */
const isCallingReport = ({ run, calls }: Conversation): boolean =>
  run?.open === true && Object.values(calls).some((call) => /muster\S* report /.test(call.command));

function parentRun(options: ConnectOptions): Speaker | undefined {
  const { MUSTER_RUN_ID: runId, MUSTER_INSTANCE_ID: instanceId } = process.env;
  if (!runId || !instanceId) return undefined;
  const agentFor = async (): Promise<SpoolAgent> => ({ instanceId, name: instanceId });
  return { site: findSite(options), enclosing: { runId }, agentFor };
}

function conversation(options: ConnectOptions): Speaker | undefined {
  const dir = dataDir();
  for (const [client, variable] of SESSION_VARIABLES) {
    const sessionId = process.env[variable] ?? '';
    const origin = sessionId ? readOrigin(dir, sessionId) : undefined;
    const seat = origin && new Seats(dir, origin.checkout, origin.serverKey).find(sessionId);
    if (!seat) continue;
    const connection = connectionFor(dir, client, origin.checkout);
    const { server } = destinationOf(dir, connection, process.env);
    return onSeat(findSite({ ...options, ...server }), seat);
  }
  return undefined;
}

function onSeat(site: Site, { agent, conversation: { calls } }: Seat): Speaker {
  const hookedLines = Object.values(calls).map((call) => call.command);
  return { site, enclosing: {}, hookedLines, agentFor: async () => agent };
}

/** A script holds its seat from the start of a run to its end. */
function seatFor({ seats, checkout }: Site, events: PilotEvent[]): Promise<SpoolAgent> {
  return seats.occupy(SCRIPT_SESSION, ({ agent, conversation: held }) => {
    for (const { type, data } of events) {
      if (type === 'run.started') {
        held.run = { id: data.runId, objective: '', open: true, tokensBefore: { inputTokens: 0, outputTokens: 0 } };
      } else if (type.startsWith('run.') && !held.run?.open) {
        throw new Error(`No run is open in ${checkout}. Start one with \`muster report run start OBJECTIVE\`.`);
      } else if (type === 'run.ended' && held.run) held.run.open = false;
    }
    held.ended = !held.run?.open;
    return agent;
  });
}
