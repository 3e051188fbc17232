import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { type LocalPostgres, runClientTool, startLocalPostgres } from '@muster/db/launcher';
import { queryOnce } from '@muster/db/testing';
import { until } from './until.ts';

/** The postmaster's signal for each way of going down. */
const SIGNALS = { fast: 'SIGINT', immediate: 'SIGQUIT', kill: 'SIGKILL' } as const;
export type Shutdown = keyof typeof SIGNALS;

const folders: string[] = [];
const erase = (folder: string): void => rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
process.once('exit', () => folders.forEach(erase));

/** A cluster of its own, with Postgres's default durability, that may be crashed. */
export class Cluster {
  private constructor(
    readonly folder: string,
    private readonly postgres: LocalPostgres,
  ) {}

  static async start(): Promise<Cluster> {
    const folder = mkdtempSync(join(tmpdir(), 'muster-faults-'));
    folders.push(folder);
    return new Cluster(folder, await startLocalPostgres(folder));
  }

  get url(): string {
    return this.postgres.url;
  }

  /** Brings Postgres down, and resolves when the launcher has it answering again. */
  async restart(shutdown: Shutdown): Promise<void> {
    const pid = await until('Postgres is up', () => this.readyPid());
    process.kill(pid, SIGNALS[shutdown]);
    await until('Postgres is back', async () => {
      const next = this.readyPid();
      return next && next !== pid && (await queryOnce(this.url, 'select 1'));
    });
  }

  /** Dumps the database and restores it into a new cluster with the same password. This one is removed. */
  async moveByDump(): Promise<Cluster> {
    const [next, dump] = [await Cluster.start(), join(this.folder, 'dump')];
    await runClientTool('pg_dump', ['--format=custom', '--compress=0', '--file', dump, this.url]);
    await runClientTool('pg_restore', ['--exit-on-error', '--single-transaction', '--dbname', next.url, dump]);
    const { password } = new URL(this.url);
    await queryOnce(next.url, `alter role current_user password '${password}'`);
    await this.remove();
    return new Cluster(next.folder, { ...next.postgres, url: Object.assign(new URL(next.url), { password }).href });
  }

  async remove(): Promise<void> {
    await this.postgres.stop();
    erase(this.folder);
  }

  private readyPid(): number | undefined {
    const lines = readFileSync(join(this.folder, 'postgres', 'postmaster.pid'), 'utf8').split('\n');
    return lines[7]?.trim() === 'ready' ? Number(lines[0]) : undefined;
  }
}
