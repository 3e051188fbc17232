import { randomBytes } from 'node:crypto';
import { mkdtempSync } from 'node:fs';
import { join } from 'node:path';
import pg from 'pg';

export interface Options {
  rounds: number;
  quick: boolean;
  profile: boolean;
  /** A built checkout of an earlier release, to measure beside this one. */
  release?: string;
}

/** From and to, in microseconds of the monotonic clock, which CPU profiles use too. */
export type Window = [from: number, to: number];

const microseconds = (): number => Number(process.hrtime.bigint() / 1000n);

/** What one measure runs on. Whatever it starts here is undone when it ends, in reverse order. */
export class Stage {
  private readonly undos: (() => unknown)[] = [];
  readonly timedWindows: Window[] = [];
  readonly profiles: { label: string; folder: string }[] = [];

  constructor(
    readonly options: Options,
    readonly cluster: pg.Pool,
    private readonly clusterUrl: string,
    private readonly scratch: string,
  ) {}

  size(full: number, quick: number): number {
    return this.options.quick ? quick : full;
  }

  defer(undo: () => unknown): void {
    this.undos.push(undo);
  }

  folder(): string {
    return mkdtempSync(join(this.scratch, 'part-'));
  }

  async createDatabase(): Promise<string> {
    const name = `bench_${randomBytes(4).toString('hex')}`;
    await this.cluster.query(`create database ${name}`);
    this.defer(() => this.cluster.query(`drop database ${name} with (force)`));
    return new URL(`/${name}`, this.clusterUrl).href;
  }

  async connect(databaseUrl: string): Promise<pg.Client> {
    const client = new pg.Client(databaseUrl);
    await client.connect();
    this.defer(() => client.end());
    return client;
  }

  /** A profile counts only what happens inside such a call. */
  async timed<Result>(work: () => Promise<Result>): Promise<Result> {
    const from = microseconds();
    const result = await work();
    this.timedWindows.push([from, microseconds()]);
    return result;
  }

  /** Gives each contender one turn a round, starting with another each time. A first round warms up and is dropped. */
  async interleave<Name extends string, Figure>(
    turns: Record<Name, (() => Promise<Figure>) | undefined>,
  ): Promise<Record<Name, Figure[]>> {
    const all = Object.entries(turns) as [Name, (() => Promise<Figure>) | undefined][];
    const figures = Object.fromEntries(all.map(([name]) => [name, [] as Figure[]])) as Record<Name, Figure[]>;
    const present = all.flatMap(([name, turn]) => (turn ? { name, turn } : []));
    await this.cluster.query('checkpoint');
    for (const { turn } of present) await turn();
    this.timedWindows.length = 0;
    for (let round = 0; round < this.options.rounds; round++) {
      const first = round % present.length;
      for (const { name, turn } of [...present.slice(first), ...present.slice(0, first)])
        figures[name].push(await turn());
    }
    return figures;
  }

  async clear(): Promise<void> {
    for (let undo = this.undos.pop(); undo; undo = this.undos.pop()) await undo();
  }
}
