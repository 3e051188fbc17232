import { setTimeout as sleep } from 'node:timers/promises';
import type { Inbox, Order, PilotEvent } from '@muster/domain';
import type { Chance } from './chance.ts';
import { call } from './client.ts';
import { until } from './rig/index.ts';
import { asOps, PATIENT, type World } from './world.ts';

const LEAD = 'foreman';
const PILOTS = ['hand-1', 'hand-2', 'hand-3', 'hand-4'];
const GOAL_GAP_MS = 400;
const POLL_MS = 1000;
const RETRY_MS = 200;

/** A Lead that fills a backlog, and Pilots that work it off, each through either API. */
export class Crew {
  /** The run id and the awaited keys of each goal that was acknowledged, by its key. */
  private readonly goals = new Map<string, { runId: string; after: string[] }>();
  /** The order and the Pilot that started each key. */
  private readonly starts = new Map<string, string>();
  private readonly finished = new Set<string>();

  constructor(
    private readonly world: World,
    private readonly chance: Chance,
  ) {}

  async hire(): Promise<void> {
    await asOps(this.world, 'POST', '/v1/instances', { name: LEAD, instanceId: LEAD });
    for (const name of PILOTS) {
      await asOps(this.world, 'POST', '/v1/instances', { name, instanceId: name, supervisorId: LEAD, config: PATIENT });
      await this.report(name, 'hello', [{ type: 'agent.connected', data: { orders: 'loop', repo: 'acme/shop' } }]);
    }
  }

  /** Delegates until `stop`, and ends once every goal is finished or has been lost. */
  async work(stop: AbortSignal): Promise<void> {
    const over = new AbortController();
    const pilots = Promise.all(PILOTS.map((name) => this.serve(name, over.signal)));
    await Promise.all([pilots, this.lead(stop).finally(() => over.abort())]);
  }

  private async lead(stop: AbortSignal): Promise<void> {
    while (!stop.aborted) {
      await this.delegate();
      await sleep(this.chance.between(0, 2 * GOAL_GAP_MS));
    }
    const left = (): string[] => [...this.goals.keys()].filter((key) => !this.finished.has(key));
    await until('the backlog is worked off', () => left().length === 0).catch(() => {});
    this.world.findings.require(left().length === 0, `these goals were acknowledged and never ran: ${left()}`);
  }

  private async delegate(): Promise<void> {
    const { apis, access, findings } = this.world;
    const key = `#${this.goals.size + 1}`;
    const after = [...this.goals.keys()].slice(-3).filter(() => this.chance.between(0, 3) === 0);
    const goal = { repo: 'shop', objective: `Close ${key}`, workItem: { key }, after, idempotencyKey: key };
    const route = `/v1/instances/${LEAD}/tools/delegate_goal`;
    const { runId } = await until(`${key} is delegated`, async () => {
      const api = this.chance.pick(apis);
      const reply = await call<{ success: boolean; content: string }>(api, access.opsToken, 'POST', route, goal);
      return reply?.body.success && (JSON.parse(reply.body.content) as { runId: string });
    });
    this.goals.set(key, { runId, after });
    findings.count('goals acknowledged');
  }

  private async serve(name: string, over: AbortSignal): Promise<void> {
    const { apis, access } = this.world;
    while (!over.aborted) {
      const route = `/v1/instances/${name}/inbox?waitMs=${POLL_MS}`;
      const reply = await call<Inbox>(this.chance.pick(apis), access.opsToken, 'GET', route);
      if (reply?.status !== 200) await sleep(RETRY_MS);
      else for (const order of reply.body.orders) await this.carryOut(name, order);
    }
  }

  private async carryOut(name: string, { runId = '', objective = '', workItem, after = [] }: Order): Promise<void> {
    const { findings } = this.world;
    const key = workItem?.key ?? '';
    findings.require(!this.starts.has(key), `${key} began as ${runId} on ${name}, and as ${this.starts.get(key)}`);
    this.starts.set(key, `${runId} on ${name}`);
    // The goal may arrive before its Lead has the acknowledgement.
    const awaited = this.goals.get(key)?.after ?? after.map((item) => item.key);
    const early = awaited.filter((item) => !this.finished.has(item));
    findings.require(early.length === 0, `${key} began before ${early} was done`);
    const repo = { name: 'shop', githubRepo: 'acme/shop' };
    await this.report(name, `${runId}.start`, [
      { type: 'run.started', data: { runId, objective } },
      { type: 'tree.observed', data: { runId, repo, files: [], baseline: true } },
    ]);
    await sleep(this.chance.between(0, GOAL_GAP_MS));
    this.finished.add(key);
    await this.report(name, `${runId}.end`, [
      { type: 'work.finished', data: { runId, key, outcome: 'done' } },
      { type: 'run.ended', data: { runId, outcome: 'completed' } },
    ]);
    findings.count('goals run');
  }

  private async report(name: string, id: string, events: PilotEvent[]): Promise<void> {
    const sent = events.map((event, index) => ({ ...event, id: `${id}.${index}` }));
    await asOps(this.world, 'POST', `/v1/instances/${name}/events`, sent);
  }
}
