import assert from 'node:assert/strict';
import type pg from 'pg';
import { encodeRequest, sendOnce } from '../harness/connection.ts';
import type { Stage } from '../harness/stage.ts';
import { until } from '../harness/until.ts';
import { startBaseline } from './start-baseline.ts';

export interface ProjectorSettings {
  /** A name used before goes on from its checkpoint. */
  name: string;
  pulling?: { batchSize?: number; pullingFrequencyInMs?: number };
  notify?: boolean;
}

export interface ProjectorProgress {
  folded: number;
  failed: number;
  position: number;
}

/** Large batches with no pause between them: its fastest way through a backlog. */
export const TUNED = { batchSize: 1000, pullingFrequencyInMs: 0 };

/** The benchmark's side of the Emmett server. */
export class EmmettPeer {
  private constructor(
    readonly port: number,
    readonly databaseUrl: string,
    private readonly client: pg.Client,
  ) {}

  static async start(stage: Stage): Promise<EmmettPeer> {
    const databaseUrl = await stage.createDatabase();
    const { port } = await startBaseline(stage, 'emmett', databaseUrl);
    return new EmmettPeer(port, databaseUrl, await stage.connect(databaseUrl));
  }

  /** The projector runs only in its own turn, so that its polling costs the other contenders nothing. */
  async projecting<Result>(settings: ProjectorSettings, work: () => Promise<Result>): Promise<Result> {
    await sendOnce(this.port, encodeRequest('POST', '/projector/start', '', settings));
    const result = await work();
    await sendOnce(this.port, encodeRequest('POST', '/projector/stop', '', {}));
    assert.equal((await this.progress()).failed, 0, 'Emmett could not fold an event.');
    return result;
  }

  progress(): Promise<ProjectorProgress> {
    return sendOnce(this.port, encodeRequest('GET', '/projector', ''));
  }

  async reach(position: number): Promise<void> {
    await until("Emmett's projector", async () => (await this.progress()).position >= position, 20);
  }

  async stored(): Promise<number> {
    return (await this.client.query('select count(*)::int from emt_messages')).rows[0].count;
  }

  async vacuum(): Promise<void> {
    await this.client.query('vacuum analyze');
  }
}
