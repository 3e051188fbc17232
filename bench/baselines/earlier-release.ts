import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type pg from 'pg';
import { encodeRequest, withConnection } from '../harness/connection.ts';
import type { Row } from '../harness/outcome.ts';
import { type Server, startServer } from '../harness/server.ts';
import type { Stage } from '../harness/stage.ts';
import { until } from '../harness/until.ts';
import type { Fleet, Report } from '../workload/fleet.ts';

const CLIENTS = 64;

/** The built program of another checkout. Its tables are its own, so it is set up through its API. */
export class EarlierRelease {
  private constructor(
    readonly server: Server,
    readonly access: { opsToken: string; leadToken: string; leadId: string },
    readonly databaseUrl: string,
    readonly client: pg.Client,
  ) {}

  static async start(stage: Stage, checkout: string, fleet: Fleet): Promise<EarlierRelease> {
    const [databaseUrl, folder] = [await stage.createDatabase(), stage.folder()];
    const server = await startServer(stage, [join(checkout, 'dist/muster.cjs'), 'serve', '--port', '0'], {
      DATABASE_URL: databaseUrl,
      MUSTER_DATA_DIR: folder,
    });
    const access = JSON.parse(readFileSync(join(folder, 'local.json'), 'utf8'));
    await withConnection(server.port, async (connection) => {
      for (const agent of fleet.agents) {
        const { instanceId, name } = agent;
        const profile = { instanceId, name, supervisorId: access.leadId, config: { mergeAuthority: 'pr' } };
        const registered = await connection.send(encodeRequest('POST', '/v1/instances', access.opsToken, profile));
        agent.token = JSON.parse(registered).token;
      }
    });
    return new EarlierRelease(server, access, databaseUrl, await stage.connect(databaseUrl));
  }

  /** Reports a history one event a request, which mixes the agents as `Muster.fill` does, and waits until it is projected. */
  async fill(reports: Iterable<Report>): Promise<void> {
    const lanes = Array.from({ length: CLIENTS }, (): Buffer[] => []);
    for (const { agent, event } of reports) lanes[agent.seat % CLIENTS]?.push(agent.request([event]));
    await Promise.all(
      lanes.map((requests) =>
        withConnection(this.server.port, async (connection) => {
          for (const request of requests) await connection.send(request);
        }),
      ),
    );
    await this.caughtUp();
    await this.client.query('vacuum analyze');
  }

  caughtUp(): Promise<void> {
    const lagging = 'select from generations join log_heads using (workspace_id) where checkpoint < position';
    return until('its worker', async () => (await this.client.query(lagging)).rowCount === 0, 5);
  }

  toolRequest(tool: string): Buffer {
    return encodeRequest('POST', `/v1/instances/${this.access.leadId}/tools/${tool}`, this.access.leadToken, {});
  }
}

/** The turn of the release that `--release` names, for `interleave`. Without one, there is none. */
export async function releaseTurn<Turn>(
  stage: Stage,
  fleet: Fleet,
  turnOf: (release: EarlierRelease) => Turn | Promise<Turn>,
): Promise<Turn | undefined> {
  const checkout = stage.options.release;
  return checkout === undefined ? undefined : turnOf(await EarlierRelease.start(stage, checkout, fleet));
}

/** A row that compares with the release, if that took turns. */
export const releaseRow = (row: Row, values: number[]): Row[] =>
  values.length === 0 ? [] : [{ ...row, baseline: { label: 'the first release', values } }];
