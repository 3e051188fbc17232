import type { EventOf, LogEvent } from '../events/decode.ts';
import { type PilotData, pilotEventData } from '../events/pilot-events.ts';
import type { ServerData } from '../events/server-events.ts';
import type { Draft } from '../fold/draft.ts';
import { withdrawOrders } from '../orders/fold-orders.ts';

export type Profile = ServerData<'agent.changed'>;
export type Connection = Omit<PilotData<'agent.connected'>, 'runId'>;

export function setProfile({ state }: Draft, { data }: EventOf<'agent.registered' | 'agent.changed'>): void {
  state.config = { name: data.name, supervisorId: data.supervisorId, config: data.config };
}

/** Each connection describes the Pilot afresh: a seat may pass from one client to another. */
export function connectAgent({ state }: Draft, event: EventOf<'agent.connected'>): void {
  const { runId: _, ...connection } = event.data;
  state.connectivity = connection;
}

export function closeAgent(draft: Draft, event: EventOf<'agent.closed'>): void {
  draft.state.core.closed = true;
  withdrawOrders(draft, event);
}

export function noteContact({ state: { core } }: Draft, event: LogEvent): void {
  if (!(event.type in pilotEventData)) return;
  core.contactAt = event.recordedAt;
  core.disconnected = event.type === 'agent.disconnected' || undefined;
  if (core.disconnected) core.disconnectedAt = event.recordedAt;
}
