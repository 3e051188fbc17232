import type { PilotEvent } from '@muster/domain';
import { describeLoss } from '../delivery/losses.ts';
import type { SpoolAgent } from '../delivery/parcels.ts';
import { backoffMs } from '../delivery/request.ts';
import { type FlushResult, Spool } from '../delivery/spool.ts';
import type { Site } from './site.ts';

/** Spools events and keeps sending them. A fault in reporting is a warning; it never breaks the agent's work. */
export class Outbox {
  private sending: Promise<void> | undefined;
  private retry: NodeJS.Timeout | undefined;
  private unsent = false;
  private failures = 0;
  private readonly closing = new AbortController();

  private readonly spool: Spool;

  constructor(
    private readonly site: Site,
    private readonly agent: SpoolAgent,
    private readonly warn: (message: string) => void,
  ) {
    this.spool = new Spool(site.dataDir, site.server());
  }

  add(...events: PilotEvent[]): void {
    const { spool, agent, warn } = this;
    try {
      for (const loss of spool.append(agent, events)) warn(describeLoss(loss));
    } catch (error) {
      warn(`${events.map((event) => event.type).join(', ')} could not be saved: ${(error as Error).message}`);
    }
    this.unsent = true;
    if (!this.retry) void this.send();
  }

  /** Some events may not have reached the server yet. */
  get isBehind(): boolean {
    return this.unsent || this.sending !== undefined;
  }

  /** Resolves when all is sent, or the attempt has failed and a retry is set. */
  send(): Promise<void> {
    clearTimeout(this.retry);
    this.retry = undefined;
    this.sending ??= this.sendAll().finally(() => {
      this.sending = undefined;
      if (this.unsent && !this.retry && !this.closing.signal.aborted) void this.send();
    });
    return this.sending;
  }

  /** One last attempt. Gives the number of events left on disk. */
  async close(allowanceMs: number): Promise<number> {
    this.closing.abort();
    await this.sending;
    clearTimeout(this.retry);
    const { pending, error } = await this.flush({ deadline: Date.now() + allowanceMs });
    if (error && pending > 0) this.warn(`${pending} events wait on disk for the next report. ${error.message}`);
    return pending;
  }

  private async sendAll(): Promise<void> {
    const { signal } = this.closing;
    while (this.unsent && !signal.aborted) {
      this.unsent = false;
      const { error } = await this.flush({ signal });
      if (error && !signal.aborted) return this.retryLater(error);
      this.failures = 0;
    }
  }

  private retryLater(error: Error & { retryAfterMs?: number }): void {
    if (this.failures === 0) this.warn(`${error.message} Events are kept, and sent when it answers.`);
    this.unsent = true;
    this.retry = setTimeout(() => void this.send(), backoffMs(this.failures++, error.retryAfterMs)).unref();
  }

  private async flush(options: { deadline?: number; signal?: AbortSignal }): Promise<Attempt> {
    const { spool, site, agent, warn } = this;
    try {
      const result = await spool.flush(site.server(), { ...options, instanceId: agent.instanceId });
      for (const loss of result.losses) warn(describeLoss(loss));
      return result;
    } catch (error) {
      return { pending: 1, error: error as Error };
    }
  }
}

type Attempt = Pick<FlushResult, 'pending'> & { error?: Error };
