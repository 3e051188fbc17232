import { setTimeout as sleep } from 'node:timers/promises';
import type { PilotEvent } from '@muster/domain';
import type { Chance } from './chance.ts';
import { call } from './client.ts';
import type { World } from './world.ts';

const RETRY_MS = 200;
/** Every so many reports has an irreversible act, of which the webhook must be told. */
export const DEPLOY_EVERY = 50;

/** Report n starts item #n and records one act, so that an agent's entry shows how many reports were folded. */
function eventsOf(report: number): PilotEvent[] {
  const kind = report % DEPLOY_EVERY === 0 ? 'deploy' : 'commit';
  const events: PilotEvent[] = [
    { type: 'run.progressed', data: { runId: `run-${Math.floor(report / 100)}`, iteration: report } },
    { type: 'work.started', data: { key: `#${report}` } },
    { type: 'act.recorded', data: { kind, summary: `Report ${report}`, ok: true } },
    { type: 'message.recorded', data: { role: 'assistant', text: `Report ${report} is done.` } },
  ];
  return events.map((event, index) => ({ ...event, id: `${report}.${index}` }));
}

export const EVENTS_A_REPORT = eventsOf(1).length;

/** One agent's Pilot. It sends each report, to either API, until it is acknowledged. */
export class Writer {
  sent = 0;
  acknowledged = 0;

  constructor(
    private readonly world: World,
    readonly instanceId: string,
    private readonly chance: Chance,
  ) {}

  /** Ends with every report acknowledged. */
  async write(gapMs: number, stop: AbortSignal): Promise<void> {
    while (!stop.aborted) {
      await sleep(this.chance.between(0, 2 * gapMs + 1));
      await this.report();
    }
  }

  async report(): Promise<void> {
    const events = eventsOf(++this.sent);
    for (const deadline = Date.now() + 120_000; !(await this.tryToSend(events)); await sleep(RETRY_MS))
      if (Date.now() > deadline) throw new Error(`Report ${this.sent} of ${this.instanceId} was never acknowledged`);
    this.acknowledged = this.sent;
    this.world.findings.count('events acknowledged', events.length);
  }

  private async tryToSend(events: PilotEvent[]): Promise<boolean> {
    const { apis, access, findings } = this.world;
    const route = `/v1/instances/${this.instanceId}/events`;
    const reply = await call<{ duplicates: number }>(this.chance.pick(apis), access.opsToken, 'POST', route, {
      events,
    });
    if (reply?.status !== 200) {
      findings.count(reply ? `writes answered ${reply.status}, and sent again` : 'writes unanswered, and sent again');
      findings.require(!reply || [429, 503].includes(reply.status), `a write got ${JSON.stringify(reply)}`);
      return false;
    }
    const { duplicates } = reply.body;
    if (duplicates > 0) findings.count('writes found stored already');
    findings.require(
      duplicates === 0 || duplicates === events.length,
      `a report of ${this.instanceId} was stored in part`,
    );
    return true;
  }
}
