import { hostname } from 'node:os';
import { PilotLoop } from '../loop/loop.ts';
import type { Station } from '../reporter/live-agent.ts';
import { ReportedRun } from '../reporter/live-run.ts';
import { Outbox } from '../reporter/outbox.ts';
import type { ConnectOptions, Engine, Pilot, Run, RunOptions, ServeOptions } from '../sdk-types/api.ts';

const HEARTBEAT_SECONDS = 20;
const SNAPSHOT_SECONDS = 15;
const LAST_SEND_MS = 3000;

export class ConnectedPilot implements Pilot {
  readonly instanceId: string;
  readonly name: string;
  readonly outbox: Outbox;
  private readonly closing = new AbortController();
  private greeting: NodeJS.Immediate | undefined;
  private heartbeat: NodeJS.Timeout | undefined;
  private beating: Promise<unknown> | undefined;
  private latestRun: Run | undefined;
  private serving: Promise<void> | undefined;
  private closed: Promise<{ pending: number }> | undefined;

  constructor(
    readonly station: Station,
    private readonly options: ConnectOptions,
  ) {
    ({ instanceId: this.instanceId, name: this.name } = station.agent);
    this.outbox = new Outbox(station);
    // Put off for a moment, so that a `serve` that follows at once can say that orders reach this agent.
    this.greeting = setImmediate(() => this.announce('none'));
  }

  async startRun(objective: string, options: RunOptions = {}): Promise<ReportedRun> {
    if (this.closed) throw new Error(`${this.name} has been closed. Call connect() again.`);
    if (this.greeting) this.announce('none');
    await this.latestRun?.end('cancelled', { stopReason: 'A newer run was started.' });
    const run = new ReportedRun(this.station, this.outbox, options.runId);
    this.latestRun = run;
    await run.start(objective, options, (this.options.snapshotSeconds ?? SNAPSHOT_SECONDS) * 1000);
    return run;
  }

  async run<Result>(objective: string, work: (run: Run) => Promise<Result>, options?: RunOptions): Promise<Result> {
    const run = await this.startRun(objective, options);
    try {
      const result = await work(run);
      await run.end('completed', { summary: typeof result === 'string' ? result : undefined });
      return result;
    } catch (error) {
      await run.end('failed', { stopReason: error instanceof Error ? error.message : String(error) });
      throw error;
    }
  }

  async serve<Memory>(engine: Engine<Memory>, options: ServeOptions = {}): Promise<void> {
    const signal = AbortSignal.any([this.closing.signal, ...(options.signal ? [options.signal] : [])]);
    this.serving = new PilotLoop(this, engine as Engine, { ...options, signal }).serve();
    await this.serving;
  }

  close(): Promise<{ pending: number }> {
    this.closed ??= this.signOff();
    return this.closed;
  }

  /** Says how orders reach this agent, and starts the heartbeat. */
  announce(orders: 'loop' | 'none'): void {
    const { engine, reportsCost, reportsTokens, enforcesAuthority } = this.options;
    const everySeconds = this.options.heartbeatSeconds ?? HEARTBEAT_SECONDS;
    clearImmediate(this.greeting);
    this.greeting = undefined;
    this.outbox.add({
      type: 'agent.connected',
      data: { host: hostname(), engine, orders, reportsCost, reportsTokens, enforcesAuthority },
    });
    const { signal } = this.closing;
    // A missed beat needs no handling: the next one replaces it, and the outbox reports an absent server.
    const beat = (): void => {
      this.beating = this.station.call('POST', 'heartbeat', { body: { everySeconds }, signal }).catch(() => {});
    };
    void this.outbox.send().then(beat);
    this.heartbeat ??= setInterval(beat, everySeconds * 1000).unref();
  }

  private async signOff(): Promise<{ pending: number }> {
    clearImmediate(this.greeting);
    clearInterval(this.heartbeat);
    this.closing.abort();
    await Promise.allSettled([this.serving, this.beating]);
    await this.latestRun?.end('cancelled', { stopReason: 'The Pilot was closed.' });
    if (this.heartbeat) this.outbox.add({ type: 'agent.disconnected', data: {} });
    await this.station.leave();
    return { pending: await this.outbox.close(LAST_SEND_MS) };
  }
}
