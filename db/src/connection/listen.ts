import pg from 'pg';

export const PROJECTED_CHANNEL = 'muster_projected';
const RECONNECT_MS = 500;

/** Hears each projected batch, and reconnects for ever. Notices can be missed, so every user polls behind it. */
export function listenForProjections(
  url: string,
  heard: (workspaceId: number, position: number) => void,
): () => Promise<void> {
  let client: pg.Client;
  let retry: NodeJS.Timeout | undefined;
  let stopped = false;

  function connect(): void {
    const current = new pg.Client({
      connectionString: url,
      application_name: 'muster listener',
      keepAlive: true,
      connectionTimeoutMillis: 5000,
    });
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
  return async () => {
    stopped = true;
    clearTimeout(retry);
    await client.end();
  };
}
