import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { encodeRequest, withConnection } from '../harness/connection.ts';
import { startServer } from '../harness/server.ts';
import type { Stage } from '../harness/stage.ts';
import { until } from '../harness/until.ts';
import type { Fleet } from '../workload/fleet.ts';

export interface EarlierRelease {
  port: number;
  /** Resolves once its worker has projected the whole log. */
  caughtUp(): Promise<void>;
}

/** `muster serve` of another built checkout. Its tables are its own, so the fleet is registered through its API. */
export async function startEarlierRelease(stage: Stage, checkout: string, fleet: Fleet): Promise<EarlierRelease> {
  const [databaseUrl, folder] = [await stage.createDatabase(), stage.folder()];
  const { port } = await startServer(stage, [join(checkout, 'dist/muster.cjs'), 'serve', '--port', '0'], {
    DATABASE_URL: databaseUrl,
    MUSTER_DATA_DIR: folder,
  });
  const { opsToken, leadId } = JSON.parse(readFileSync(join(folder, 'local.json'), 'utf8'));
  await withConnection(port, async (connection) => {
    for (const agent of fleet.agents) {
      const { instanceId, name } = agent;
      const profile = { instanceId, name, supervisorId: leadId, config: { mergeAuthority: 'pr' } };
      agent.token = JSON.parse(await connection.send(encodeRequest('POST', '/v1/instances', opsToken, profile))).token;
    }
  });
  const client = await stage.connect(databaseUrl);
  const lagging = 'select from generations join log_heads using (workspace_id) where checkpoint < position';
  return { port, caughtUp: () => until('its worker', async () => (await client.query(lagging)).rowCount === 0, 5) };
}
