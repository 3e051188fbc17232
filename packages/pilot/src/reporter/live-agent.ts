import { agentRoute, request } from '../delivery/request.ts';
import { probeTree } from '../evidence/git/probe.ts';
import type { ConnectOptions, RunOptions } from '../sdk-types/api.ts';
import { lastingHostName } from '../state/host.ts';
import type { Identity } from './identity.ts';
import { LiveRun } from './live-run.ts';
import { Outbox } from './outbox.ts';
import { findSite, type Site } from './site.ts';

const HEARTBEAT_SECONDS = 20;
const SNAPSHOT_SECONDS = 15;
const LAST_SEND_MS = 3000;

/** An agent that reports from a process that stays: it greets the server, keeps a heartbeat, and signs off. */
export class LiveAgent {
  readonly instanceId: string;
  readonly name: string;
  readonly outbox: Outbox;
  readonly warn: (message: string) => void;
  protected readonly closing = new AbortController();
  /** Work that ends when `closing` fires, and that signing off waits for. */
  protected serving: Promise<void> | undefined;
  private greeting: NodeJS.Immediate | undefined;
  private heartbeat: NodeJS.Timeout | undefined;
  private beating: Promise<unknown> | undefined;
  private latestRun: LiveRun | undefined;
  private closed: Promise<{ pending: number }> | undefined;

  constructor(
    public site: Site,
    private readonly identity: Identity,
    private readonly options: ConnectOptions,
  ) {
    ({ instanceId: this.instanceId, name: this.name } = identity.agent);
    this.warn = options.onWarning ?? ((message) => console.error(`muster: ${message}`));
    this.outbox = new Outbox(site, identity.agent, this.warn);
    // Put off for a moment, so that a `serve` that follows at once can say that orders reach this agent.
    this.greeting = setImmediate(() => this.announce('none'));
  }

  async startRun(objective: string, options: RunOptions = {}): Promise<LiveRun> {
    if (this.closed) throw new Error(`${this.name} has been closed. Call connect() again.`);
    if (this.greeting) this.announce('none');
    await this.latestRun?.end('cancelled', { stopReason: 'A newer run was started.' });
    const run = new LiveRun(this, options.runId);
    this.latestRun = run;
    await run.start(objective, options, (this.options.snapshotSeconds ?? SNAPSHOT_SECONDS) * 1000);
    return run;
  }

  close(): Promise<{ pending: number }> {
    this.closed ??= this.signOff();
    return this.closed;
  }

  /** Later runs are in that folder's checkout. */
  moveTo(cwd: string): Site {
    if (cwd !== this.site.cwd) this.site = findSite({ ...this.options, cwd });
    return this.site;
  }

  /** Says that it takes goals, and for which repository. */
  async announceLoop(): Promise<void> {
    clearImmediate(this.greeting);
    const { repo } = await probeTree(this.site.checkout);
    if (!this.closed) this.announce('loop', repo.githubRepo ?? repo.fullName ?? repo.name);
  }

  /** Says how orders reach this agent, and starts the heartbeat. */
  private announce(orders: 'loop' | 'none', repo?: string): void {
    const { engine, reportsCost, reportsTokens, enforcesAuthority } = this.options;
    const everySeconds = this.options.heartbeatSeconds ?? HEARTBEAT_SECONDS;
    clearImmediate(this.greeting);
    this.greeting = undefined;
    this.outbox.add({
      type: 'agent.connected',
      data: {
        host: lastingHostName(this.site.dataDir),
        engine,
        orders,
        repo,
        reportsCost,
        reportsTokens,
        enforcesAuthority,
      },
    });
    // A missed beat needs no handling: the next one replaces it, and the outbox reports an absent server.
    const beat = (): void => {
      this.beating = this.sendHeartbeat(everySeconds).catch(() => {});
    };
    void this.outbox.send().then(beat);
    this.heartbeat ??= setInterval(beat, everySeconds * 1000).unref();
  }

  private async sendHeartbeat(everySeconds: number): Promise<void> {
    const options = { body: { everySeconds }, signal: this.closing.signal };
    await request(this.site.server(), 'POST', agentRoute(this.instanceId, 'heartbeat'), options);
  }

  private async signOff(): Promise<{ pending: number }> {
    clearImmediate(this.greeting);
    clearInterval(this.heartbeat);
    this.closing.abort();
    await Promise.allSettled([this.serving, this.beating]);
    await this.latestRun?.end('cancelled', { stopReason: 'The Pilot was closed.' });
    if (this.heartbeat) this.outbox.add({ type: 'agent.disconnected', data: {} });
    await this.identity.leave();
    return { pending: await this.outbox.close(LAST_SEND_MS) };
  }
}
