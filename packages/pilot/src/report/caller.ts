import type { PilotEvent } from '@muster/domain';
import { CLIENTS } from '../clients/index.ts';
import { dataDir } from '../delivery/locate.ts';
import type { SpoolAgent } from '../delivery/parcels.ts';
import { namedAgent } from '../reporter/identity.ts';
import { findSite, type Site } from '../reporter/site.ts';
import type { ConnectOptions } from '../sdk-types/api.ts';
import { connectionFor, destinationOf } from '../state/connections.ts';
import type { Conversation } from '../state/conversation.ts';
import { seatOfSession } from '../state/origins.ts';
import type { Seat } from '../state/seats.ts';

/** Whom one `muster report` reports as. */
export interface Caller {
  site: Site;
  /** The run that the call happens inside, which is not the caller's to start or end. */
  enclosing?: { runId?: string };
  /** The shell lines that a hook has seen begin, and will read when they end. */
  hookedLines?: string[];
  agentFor(events: PilotEvent[]): Promise<SpoolAgent>;
}

const SCRIPT_SESSION = 'report';

/** In order: the agent named, the run or the conversation around the call, the token's agent, a seat in the checkout. */
export async function findCaller(options: ConnectOptions): Promise<Caller> {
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

function parentRun(options: ConnectOptions): Caller | undefined {
  const { MUSTER_RUN_ID: runId, MUSTER_INSTANCE_ID: instanceId } = process.env;
  if (!runId || !instanceId) return undefined;
  const agentFor = async (): Promise<SpoolAgent> => ({ instanceId, name: instanceId });
  return { site: findSite(options), enclosing: { runId }, agentFor };
}

function conversation(options: ConnectOptions): Caller | undefined {
  const dir = dataDir();
  for (const { name, sessionVariable } of CLIENTS) {
    const sessionId = sessionVariable && process.env[sessionVariable];
    const seat = sessionId && seatOfSession(dir, sessionId);
    if (!seat) continue;
    const connection = connectionFor(dir, name, seat.checkout);
    const { server } = destinationOf(dir, connection, process.env);
    return onSeat(findSite({ ...options, ...server }), seat);
  }
  return undefined;
}

function onSeat(site: Site, { agent, conversation: { calls } }: Seat): Caller {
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
