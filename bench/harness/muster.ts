import assert from 'node:assert/strict';
import { fileURLToPath } from 'node:url';
import {
  appendEvents,
  createToken,
  createWorkspace,
  type Database,
  LEAD_ID,
  listWorkspaces,
  migrate,
  openDatabase,
  type Progress,
  readProgress,
  type WorkspaceAccess,
} from '@muster/db';
import { clockCorrection, type NewEvent, preparePilotEvent, prepareServerEvent } from '@muster/domain';
import type { Fleet, Report } from '../workload/fleet.ts';
import { encodeRequest, withConnection } from './connection.ts';
import { type Server, startServer } from './server.ts';
import type { Stage } from './stage.ts';
import { until } from './until.ts';

export const PROGRAM = fileURLToPath(new URL('../../dist/muster.cjs', import.meta.url));
const FILL_BATCH = 500;

export function contentOf(body: string): string {
  const { success, content } = JSON.parse(body) as { success: boolean; content: string };
  assert(success, `The tool refused: ${content}`);
  return content;
}

/** A database with one workspace, and the built program on it. Setting up goes straight to the database. */
export class Muster {
  server!: Server;

  private constructor(
    private readonly stage: Stage,
    private readonly label: string,
    readonly databaseUrl: string,
    readonly db: Database,
    readonly workspaceId: number,
    readonly access: WorkspaceAccess,
  ) {}

  /** `serve` is API and worker in one process; `api` has no worker. */
  static async start(stage: Stage, label: string, fleet: Fleet, command: 'serve' | 'api' = 'serve'): Promise<Muster> {
    const databaseUrl = await stage.createDatabase();
    await migrate(databaseUrl);
    const db = openDatabase(databaseUrl, { poolSize: 2, statementTimeoutMs: 0 });
    stage.defer(() => db.destroy());
    const access = await createWorkspace(db, 'default');
    const [workspace] = await listWorkspaces(db);
    assert(workspace);
    const muster = new Muster(stage, label, databaseUrl, db, workspace.id, access);
    await muster.append(
      fleet.agents.map(({ instanceId, name }) =>
        prepareServerEvent(instanceId, {
          type: 'agent.registered',
          data: { name, supervisorId: LEAD_ID, config: { mergeAuthority: 'pr' } },
        }),
      ),
    );
    await muster.launch(command);
    return muster;
  }

  /** Replaces the process, if one runs. */
  async launch(command: 'serve' | 'api' = 'serve'): Promise<void> {
    const { stage } = this;
    await this.server?.stop();
    const folder = stage.folder();
    const profiling = ['--cpu-prof', `--cpu-prof-dir=${folder}`];
    if (stage.options.profile) stage.profiles.push({ label: this.label, folder });
    this.server = await startServer(
      stage,
      [...(stage.options.profile ? profiling : []), PROGRAM, command, '--port', '0'],
      { DATABASE_URL: this.databaseUrl, MUSTER_DATA_DIR: folder },
      command === 'serve' ? 'stdout' : 'stderr',
    );
  }

  /** Gives every agent a token of its own. */
  async issueTokens(fleet: Fleet): Promise<void> {
    await this.db.transaction().execute(async (transaction) => {
      for (const agent of fleet.agents) {
        const grant = { kind: 'agent', instanceId: agent.instanceId } as const;
        agent.token = (await createToken(transaction, this.workspaceId, grant)).token;
      }
    });
  }

  /** Appends a history without HTTP, and waits until the worker has projected it. */
  async fill(reports: Iterable<Report>): Promise<void> {
    let batch: NewEvent[] = [];
    for (const { agent, event } of reports) {
      batch.push(preparePilotEvent(agent.instanceId, event, clockCorrection(undefined, Date.now())));
      if (batch.length < FILL_BATCH) continue;
      await this.append(batch);
      batch = [];
    }
    await this.append(batch);
    await this.caughtUp();
  }

  /** Does now what autovacuum would otherwise do in the middle of a round. */
  async vacuum(): Promise<void> {
    await (await this.stage.connect(this.databaseUrl)).query('vacuum analyze');
  }

  progress(): Promise<Progress> {
    return readProgress(this.db, this.workspaceId);
  }

  async caughtUp(): Promise<void> {
    await until('the worker', () => this.progress().then(({ checkpoint, head }) => checkpoint === head), 5);
  }

  /** Counts the rows themselves, and fails if one of them could not be folded. */
  async storedAfter(position: number): Promise<number> {
    const failures = await this.db.selectFrom('fold_failures').select('error').limit(1).execute();
    assert.deepEqual(failures, [], 'An event could not be folded.');
    const { count } = await this.db
      .selectFrom('events')
      .select(({ fn }) => fn.countAll<number>().as('count'))
      .where('workspace_id', '=', this.workspaceId)
      .where('position', '>', position)
      .executeTakeFirstOrThrow();
    return count;
  }

  toolRequest(tool: string, args: object = {}): Buffer {
    return encodeRequest('POST', `/v1/instances/${LEAD_ID}/tools/${tool}`, this.access.leadToken, args);
  }

  async callTool(tool: string, args: object = {}): Promise<string> {
    return contentOf(
      await withConnection(this.server.port, (connection) => connection.send(this.toolRequest(tool, args))),
    );
  }

  async append(events: NewEvent[]): Promise<void> {
    if (events.length === 0) return;
    const [appended] = await appendEvents(this.db, this.workspaceId, [events]);
    assert.equal(appended?.accepted, events.length, 'The history was not stored whole.');
  }
}
