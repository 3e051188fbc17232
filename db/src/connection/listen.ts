import { Session } from './session.ts';

export const PROJECTED_CHANNEL = 'muster_projected';
const RECONNECT_MS = 500;
/** A connection that only listens would never learn that it has gone silent. */
const PING_MS = 10_000;

/** Hears each projected batch, and reconnects for ever. Notices can be missed, so every user polls behind it. */
export function listenForProjections(
  url: string,
  heard: (workspaceId: number, position: number) => void,
): () => Promise<void> {
  let client: Session;
  let retry: NodeJS.Timeout | undefined;
  let stopped = false;

  function connect(): void {
    const current = new Session({ connectionString: url, application_name: 'muster listener' });
    client = current;
    retry = undefined;
    const again = (): void => {
      if (stopped || retry || client !== current) return;
      retry = setTimeout(connect, RECONNECT_MS);
      void current.end();
    };
    current.on('error', again).on('end', again);
    current.on('notification', ({ payload = '' }) => {
      const [workspaceId = 0, position = 0] = payload.split(':').map(Number);
      heard(workspaceId, position);
    });
    current
      .connect()
      .then(() => current.query(`listen ${PROJECTED_CHANNEL}`))
      .catch(again);
  }

  connect();
  const pinging = setInterval(() => client.readyForQuery && client.query('select').catch(() => {}), PING_MS).unref();
  return async () => {
    clearInterval(pinging);
    stopped = true;
    clearTimeout(retry);
    await client.end();
  };
}
