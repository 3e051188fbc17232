import { fingerprint } from '../system/fingerprint.ts';
import { noteGap } from './gaps.ts';
import type { Server } from './locate.ts';
import type { Loss } from './losses.ts';
import { type Contents, type Parcel, readParcel, removeFile, type SpoolAgent } from './parcels.ts';
import { agentRoute, RequestError, request } from './request.ts';
import { type StampedEvent, stamp } from './stamp.ts';

export interface Delivery {
  server: Server;
  /** Where the server's events wait. */
  folder: string;
  deadline: number;
  signal?: AbortSignal;
  onSent(count: number): void;
  onLoss(loss: Omit<Loss, 'at'>): void;
}

const REFUSED_FOR_GOOD = new Set([400, 403, 409, 413, 422]);

/**
 * Sends one agent's parcels, removes them and gives the agent. No lock is needed: every sender starts from the oldest
 * parcel and the server stores an id once, so senders that overlap or are killed change neither order nor count.
 */
export async function deliver(parcels: Parcel[], delivery: Delivery, waiting = 0): Promise<SpoolAgent | undefined> {
  const contents = parcels.flatMap((parcel) => open(parcel, delivery) ?? []);
  const agent = contents[0]?.agent;
  const events = contents.flatMap((parcel) => parcel.events);
  if (agent) await sendAcceptable(agent, waiting > 0 ? [...events, waitingNote(waiting)] : events, delivery);
  parcels.forEach(removeFile);
  return agent;
}

/** Tells the server how many newer events wait, so that it does not show an old state as the present. */
export const waitingNote = (count: number): StampedEvent => stamp({ type: 'events.waiting', data: { count } });

function open(parcel: Parcel, delivery: Delivery): Contents | undefined {
  try {
    return readParcel(parcel);
  } catch (error) {
    if (!(error instanceof SyntaxError)) throw error;
    removeFile(parcel);
    noteGap(delivery.folder, parcel.agentKey, 'damaged', parcel.events);
    delivery.onLoss({ kind: 'dropped', count: parcel.events, reason: `${parcel.name} is damaged: ${error.message}` });
    return undefined;
  }
}

/** Sets aside each event that the server refuses for good. */
export async function sendAcceptable(agent: SpoolAgent, events: StampedEvent[], delivery: Delivery): Promise<void> {
  if (events.length === 0) return;
  try {
    await send(agent, events, delivery);
    delivery.onSent(events.filter(({ type }) => type !== 'events.waiting').length);
  } catch (error) {
    if (!isFinal(error)) throw error;
    const refuse = (event: StampedEvent): void => {
      // A server of the first release does not know it, and nothing is lost with it.
      if (event.type === 'events.waiting') return;
      const { instanceId } = agent;
      delivery.onLoss({ kind: 'refused', count: 1, reason: error.message, instanceId, event });
      // Word of these would be refused in its turn.
      if (error.status === 403 || event.type === 'events.lost') return;
      noteGap(delivery.folder, fingerprint(instanceId), 'refused', 1, agent);
    };
    const culprit = events[error.index ?? -1];
    if (culprit) {
      refuse(culprit);
      return sendAcceptable(agent, events.toSpliced(events.indexOf(culprit), 1), delivery);
    }
    if (events.length === 1 || error.status === 403) return events.forEach(refuse);
    const half = Math.ceil(events.length / 2);
    await sendAcceptable(agent, events.slice(0, half), delivery);
    await sendAcceptable(agent, events.slice(half), delivery);
  }
}

/** Only Muster's own verdict counts: a proxy's, or that of another program on the port, may pass. */
const isFinal = (error: unknown): error is RequestError =>
  error instanceof RequestError && error.code !== 'unexpected_reply' && REFUSED_FOR_GOOD.has(error.status ?? 0);

async function send(agent: SpoolAgent, events: StampedEvent[], { server, deadline, signal }: Delivery): Promise<void> {
  const post = async <Reply>(route: string, body: object): Promise<Reply | undefined> => {
    const timeoutMs = Math.min(deadline - Date.now(), 30_000);
    if (timeoutMs <= 0) throw new RequestError(`Time ran out while sending to ${server.url}.`, 'unreachable');
    return request(server, 'POST', route, { body, timeoutMs, signal });
  };
  const postEvents = async (): Promise<void> => {
    const route = agentRoute(agent.instanceId, 'events');
    const receipt = await post<{ accepted?: unknown }>(route, { events, sentAt: new Date().toISOString() });
    if (typeof receipt?.accepted === 'number') return;
    throw new RequestError(`${server.url} gave no receipt for the events. Is it a Muster server?`, 'unexpected_reply');
  };
  try {
    await postEvents();
  } catch (error) {
    if (!(error instanceof RequestError && error.code === 'agent_not_found')) throw error;
    await post('/v1/instances', { name: agent.name, instanceId: agent.instanceId });
    await postEvents();
  }
}
