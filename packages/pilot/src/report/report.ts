import { randomUUID } from 'node:crypto';
import { hostname } from 'node:os';
import type { PilotData, PilotEvent } from '@muster/domain';
import { Spool } from '../delivery/index.ts';
import {
  declaredWork,
  type Ending,
  observedActs,
  type WorkDeclaration,
  workEvent,
  workKeyOf,
} from '../evidence/acts/index.ts';
import { probeSite } from '../reporter/live-agent.ts';
import { describeLoss } from '../reporter/outbox.ts';
import type { ConnectOptions } from '../sdk-types/api.ts';
import { findSpeaker, type Speaker } from './find-agent.ts';

export interface RunStart extends Omit<PilotData<'run.started'>, 'runId'> {
  runId?: string;
  work?: PilotEvent;
}

const SEND_MS = 5000;

/** What one `muster report` call can say. An absent server is a warning, since the events wait; a refusal is an error. */
export class Report {
  private constructor(
    private readonly speaker: Speaker,
    private readonly warn: (message: string) => void,
  ) {}

  static async open(options: ConnectOptions, warn: (message: string) => void): Promise<Report> {
    return new Report(await findSpeaker(options), warn);
  }

  /** Gives the run's id. Inside another run it is a step of that one. */
  async startRun({ work, runId = randomUUID(), ...start }: RunStart): Promise<string | undefined> {
    const { enclosing } = this.speaker;
    const item = work ? [work] : [];
    if (enclosing) {
      await this.send({ type: 'run.progressed', data: { note: start.objective } }, ...item);
      return enclosing.runId;
    }
    await this.send(
      { type: 'agent.connected', data: { host: hostname(), orders: 'none' } },
      { type: 'run.started', data: { ...start, runId }, at: new Date().toISOString() },
      await this.snapshot(start.continues === undefined),
      ...item,
    );
    return runId;
  }

  async endRun(end: PilotData<'run.ended'>): Promise<void> {
    const step: PilotEvent = { type: 'run.progressed', data: { note: end.summary ?? `A step ended: ${end.outcome}` } };
    await this.send(await this.snapshot(), this.speaker.enclosing ? step : { type: 'run.ended', data: end });
  }

  /** A hook records the command that it sees, even from a sandbox that could not. It cannot see into a script. */
  async work(key: string, declaration: WorkDeclaration): Promise<void> {
    const seen = this.speaker.hookedLines?.flatMap(declaredWork) ?? [];
    const hookHasIt = seen.some(({ data }) => 'key' in data && data.key === workKeyOf(key));
    if (!hookHasIt) await this.send(workEvent(key, declaration));
  }

  /** Gives the acts found in a shell command that has run. */
  async command(command: string, ending: Ending): Promise<PilotData<'act.recorded'>[]> {
    const acts = await observedActs({ command, cwd: this.speaker.site.cwd, ...ending });
    await this.send(...acts.map((data): PilotEvent => ({ type: 'act.recorded', data })));
    return acts;
  }

  async tree(): Promise<void> {
    await this.send(await this.snapshot());
  }

  async send(...events: PilotEvent[]): Promise<void> {
    const { site, enclosing, agentFor } = this.speaker;
    const agent = await agentFor(events);
    const spool = new Spool(site.dataDir, site.server());
    const inRun = events.map((event) => ({ ...event, data: { runId: enclosing?.runId, ...event.data } }) as PilotEvent);
    for (const loss of spool.append(agent, inRun)) this.warn(describeLoss(loss));
    const { error, pending, losses } = await spool.flush(site.server(), { deadline: Date.now() + SEND_MS });
    const refusal = losses.find((loss) => loss.instanceId === agent.instanceId);
    for (const loss of losses) if (loss !== refusal) this.warn(describeLoss(loss));
    if (refusal) throw new Error(describeLoss(refusal));
    if (error?.status === 401) throw error;
    if (error) this.warn(`${error.message} ${pending} events wait on disk for the next report.`);
  }

  private async snapshot(baseline = false): Promise<PilotEvent> {
    const tree = await probeSite(this.speaker.site);
    if (tree.error) this.warn(`The tree is reported as unknown: ${tree.error}`);
    return { type: 'tree.observed', data: { ...tree, ...(baseline && { baseline }) } };
  }
}
