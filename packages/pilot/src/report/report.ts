import { randomUUID } from 'node:crypto';
import type { PilotData, PilotEvent } from '@muster/domain';
import { describeLoss } from '../delivery/losses.ts';
import { Spool } from '../delivery/spool.ts';
import {
  declaredWork,
  type WorkDeclaration,
  type WorkEvent,
  workEvent,
  workKeyOf,
} from '../evidence/acts/declared-work.ts';
import { PushLedger } from '../evidence/acts/push-ledger.ts';
import type { Ending } from '../evidence/acts/verdict.ts';
import { RunWatch } from '../evidence/calls/run-watch.ts';
import { shellCall } from '../evidence/calls/tool-call.ts';
import type { Probe } from '../evidence/git/probe.ts';
import { type PlainEvent, Reporter } from '../reporter/reporter.ts';
import { followerAt } from '../reporter/site.ts';
import type { ConnectOptions } from '../sdk-types/api.ts';
import { lastingHostName } from '../state/host.ts';
import { type Caller, findCaller } from './caller.ts';

export interface RunStart extends Omit<PilotData<'run.started'>, 'runId'> {
  runId?: string;
  work?: WorkEvent;
}

const SEND_MS = 5000;

/** What one `muster report` call can say. An absent server is a warning, since the events wait; a refusal is an error. */
export class Report {
  private readonly unsent: PilotEvent[] = [];
  private readonly reporter: Reporter;

  private constructor(
    private readonly caller: Caller,
    private readonly warn: (message: string) => void,
  ) {
    const send = (event: PilotEvent): number => this.unsent.push({ ...event, at: new Date().toISOString() });
    this.reporter = new Reporter({ send, runId: caller.enclosing?.runId, aside: caller.enclosing !== undefined });
  }

  static async open(options: ConnectOptions, warn: (message: string) => void): Promise<Report> {
    return new Report(await findCaller(options), warn);
  }

  /** Gives the run's id. Inside another run it is a step of that one. */
  async startRun({ work, runId = randomUUID(), ...start }: RunStart): Promise<string | undefined> {
    const { enclosing } = this.caller;
    const item = work ? [work] : [];
    if (enclosing) {
      await this.send({ type: 'run.progressed', data: { note: start.objective } }, ...item);
      return enclosing.runId;
    }
    this.reporter.emit('agent.connected', { host: lastingHostName(this.caller.site.dataDir), orders: 'none' });
    this.reporter.openRun({ ...start, runId });
    this.reporter.sendTree(await this.probe('openRun'));
    await this.send(...item);
    (await this.watch()).begin();
    return runId;
  }

  async endRun(end: PilotData<'run.ended'>): Promise<void> {
    await this.sweep(true);
    const last = await this.probe('closeRun');
    if (this.caller.enclosing) {
      this.reporter.sendTree(last);
      this.reporter.emit('run.progressed', { note: end.summary ?? `A step ended: ${end.outcome}` });
    } else this.reporter.endRun(end, last);
    await this.send();
  }

  /** A hook records the command that it sees, even from a sandbox that could not. It cannot see into a script. */
  async work(key: string, declaration: WorkDeclaration): Promise<void> {
    const seen = this.caller.hookedLines?.flatMap(declaredWork) ?? [];
    const hookHasIt = seen.some(({ data }) => 'key' in data && data.key === workKeyOf(key));
    if (!hookHasIt) await this.send(workEvent(key, declaration));
  }

  /** Gives the acts found in a shell command that has run. */
  async command(command: string, ending: Ending): Promise<PilotData<'act.recorded'>[]> {
    const { site, agentFor } = this.caller;
    await followerAt(site, await agentFor([])).noteReach(shellCall(command, site.cwd));
    const seen = await (await this.watch()).command({ command, cwd: this.caller.site.cwd, ...ending });
    this.reporter.recordActs(seen);
    await this.send();
    return seen.acts;
  }

  async act(data: PilotData<'act.recorded'>): Promise<void> {
    (await this.watch()).noteReported(data);
    await this.send({ type: 'act.recorded', data });
  }

  private async watch(): Promise<RunWatch> {
    const { site, agentFor } = this.caller;
    return new RunWatch(new PushLedger(site.dataDir, (await agentFor([])).instanceId), site.checkout);
  }

  /** A run around the call looks for pushes by itself. */
  private async sweep(last: boolean): Promise<void> {
    if (!this.caller.enclosing) this.reporter.recordActs(await (await this.watch()).sweep({ last }));
  }

  async tree(): Promise<void> {
    await this.sweep(false);
    this.reporter.sendTree(await this.probe('lookInRun'));
    await this.send();
  }

  /** Sends `more` behind all that has been said so far. */
  async send(...more: PlainEvent[]): Promise<void> {
    const { site, agentFor } = this.caller;
    for (const { type, data } of more) this.reporter.emit(type, data);
    const events = this.unsent.splice(0);
    const agent = await agentFor(events);
    const spool = new Spool(site.dataDir, site.server());
    for (const loss of spool.append(agent, events)) this.warn(describeLoss(loss));
    const { error, pending, losses } = await spool.flush(site.server(), { deadline: Date.now() + SEND_MS });
    const refusal = losses.find((loss) => loss.instanceId === agent.instanceId);
    for (const loss of losses) if (loss !== refusal) this.warn(describeLoss(loss));
    if (refusal) throw new Error(describeLoss(refusal));
    if (error?.status === 401) throw error;
    if (error) this.warn(`${error.message} ${pending} events wait on disk for the next report.`);
  }

  /** Inside another run it only looks: that run is not this call's to open or close. */
  private async probe(step: 'openRun' | 'lookInRun' | 'closeRun'): Promise<Probe> {
    const { site, enclosing, hookedLines, agentFor } = this.caller;
    const follower = followerAt(site, await agentFor(this.unsent));
    const probe = await follower[hookedLines ? 'lookAround' : enclosing ? 'lookInRun' : step](site.checkout);
    if (probe.snapshot.error) this.warn(`The tree is reported as unknown: ${probe.snapshot.error}`);
    return probe;
  }
}
