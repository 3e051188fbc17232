import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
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

  /** `prepare` may put a cluster into the new data folder. */
  static async start(disk = tmpdir(), prepare?: (folder: string) => Promise<void>): Promise<Cluster> {
    const folder = mkdtempSync(join(disk, 'muster-faults-'));
    folders.push(folder);
    await prepare?.(folder);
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
    const [next, dump] = [await Cluster.start(dirname(this.folder)), join(this.folder, 'dump')];
    await runClientTool('pg_dump', ['--format=custom', '--compress=0', '--file', dump, this.url]);
    await runClientTool('pg_restore', ['--exit-on-error', '--single-transaction', '--dbname', next.url, dump]);
    const { password } = new URL(this.url);
    await queryOnce(next.url, `alter role current_user password '${password}'`);
    await this.remove();
    return new Cluster(next.folder, { ...next.postgres, url: Object.assign(new URL(next.url), { password }).href });
  }

  /** A standby that streams from this cluster. From then on a commit waits for it, unless `synchronous` is off. */
  async addStandby(synchronous: boolean): Promise<Cluster> {
    const standby = await Cluster.start(dirname(this.folder), async (folder) => {
      const copy = ['--pgdata', join(folder, 'postgres'), '--checkpoint=fast', '--no-sync', '--write-recovery-conf'];
      await runClientTool('pg_basebackup', [...copy, '--dbname', this.url]);
      writeFileSync(join(folder, 'postgres.url'), Object.assign(new URL(this.url), { port: '' }).href);
    });
    if (synchronous) await this.configure("synchronous_standby_names = '*'");
    const level = `select from pg_stat_replication where state = 'streaming' and sync_state = '${synchronous ? 'sync' : 'async'}'`;
    await until('the standby streams', async () => (await queryOnce(this.url, level)).length > 0);
    return standby;
  }

  /** This standby stops receiving, as it would behind a failing network. */
  fallBehind(): Promise<void> {
    return this.configure("primary_conninfo = ''");
  }

  /** Kills this cluster for good, and promotes its standby. */
  async failOver(standby: Cluster): Promise<void> {
    process.kill(await until('Postgres is up', () => this.readyPid()), SIGNALS.immediate);
    await this.remove();
    await queryOnce(standby.url, 'select pg_promote()');
  }

  async remove(): Promise<void> {
    await this.postgres.stop();
    erase(this.folder);
  }

  private async configure(setting: string): Promise<void> {
    await queryOnce(this.url, `alter system set ${setting}`);
    await queryOnce(this.url, 'select pg_reload_conf()');
  }

  private readyPid(): number | undefined {
    const lines = readFileSync(join(this.folder, 'postgres', 'postmaster.pid'), 'utf8').split('\n');
    return lines[7]?.trim() === 'ready' ? Number(lines[0]) : undefined;
  }
}
