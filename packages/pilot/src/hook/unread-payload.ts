import { connectionFor, destinationOf } from '../state/connections.ts';
import { seatOfSession } from '../state/origins.ts';
import { ServerLink } from './server-link.ts';

interface Unread {
  /** The start of the payload, where every client names its conversation. */
  head: string;
  client: string;
  dataDir: string;
  env: NodeJS.ProcessEnv;
  deadline: number;
}

/** Tells the Lead that a payload was too large to read, if it is known whose it was. */
export async function reportUnreadPayload({ head, client, dataDir, env, deadline }: Unread): Promise<void> {
  const parent = env.MUSTER_RUN_ID && env.MUSTER_INSTANCE_ID;
  const [, sessionId] = /"session_?id"\s*:\s*"([^"]+)"/i.exec(head) ?? [];
  const seat = !parent && sessionId ? seatOfSession(dataDir, sessionId) : undefined;
  const agent = parent ? { instanceId: parent, name: parent } : seat?.agent;
  if (!agent) return;
  const { server } = destinationOf(dataDir, seat && connectionFor(dataDir, client, seat.checkout), env);
  const link = new ServerLink(dataDir, server, deadline);
  link.keep(agent, [{ type: 'events.lost', data: { reason: 'A prompt or a tool call was too large to read.' } }]);
  await link.send();
}
