import { randomUUID } from 'node:crypto';
import type { PilotEvent } from '@muster/domain';
import type { Follower } from '../checkouts/follower.ts';
import { fetchInbox } from '../delivery/request.ts';
import { PushLedger } from '../evidence/acts/push-ledger.ts';
import type { ShellCall } from '../evidence/acts/record.ts';
import type { Ending } from '../evidence/acts/verdict.ts';
import { checkIn, stepsOfCommand } from '../evidence/calls/checks.ts';
import { RunWatch } from '../evidence/calls/run-watch.ts';
import { shellCall, type ToolCall } from '../evidence/calls/tool-call.ts';
import { simpleCommands } from '../evidence/shell/simple-commands.ts';
import type {
  ActReport,
  CommandResult,
  Run,
  RunOptions,
  RunOutcome,
  Usage,
  WorkItem,
  WorkOutcome,
} from '../sdk-types/api.ts';
import type { Outbox } from './outbox.ts';
import { Reporter } from './reporter.ts';
import { followerAt, type Site } from './site.ts';

/** What a run needs of its agent. */
interface Owner {
  instanceId: string;
  name: string;
  site: Site;
  outbox: Outbox;
  warn(message: string): void;
}

/** The SDK's `Run`: a reporter that probes the checkout by itself, and sends in the background. */
export class LiveRun implements Run {
  readonly runId: string;
  readonly env: Record<string, string>;
  /** Called when a snapshot differs from the one before. */
  onTreeChange?: () => void;
  readonly acts: RunWatch;
  private readonly reporter: Reporter;
  private readonly follower: Follower;
  /** Steps that ask git run one after another, so that their events keep the order of the calls. */
  private steps: Promise<void> = Promise.resolve();
  private watch: NodeJS.Timeout | undefined;
  private ending: Promise<void> | undefined;

  constructor(
    private readonly owner: Owner,
    runId: string = randomUUID(),
  ) {
    this.runId = runId;
    this.acts = new RunWatch(new PushLedger(owner.site.dataDir, owner.instanceId), owner.site.checkout);
    this.env = { MUSTER_RUN_ID: runId, MUSTER_INSTANCE_ID: owner.instanceId };
    // Whatever comes after the run's end is still this run's.
    const send = ({ data, ...event }: PilotEvent): void =>
      owner.outbox.add({ ...event, data: { ...data, runId } } as PilotEvent);
    this.reporter = new Reporter({ send });
    const { site, instanceId, name, outbox } = owner;
    this.follower = followerAt(site, { instanceId, name }, () => outbox.isBehind);
  }

  async start(
    objective: string,
    { workItem, maxIterations, continues, conversationId }: RunOptions,
    everyMs: number,
  ): Promise<void> {
    this.reporter.openRun({ runId: this.runId, objective, maxIterations, continues, conversationId });
    this.acts.begin();
    if (workItem) this.startWork(workItem);
    await this.inOrder(
      async () => void this.reporter.sendTree(await this.follower.openRun(this.owner.site.checkout, process.pid)),
    );
    this.keepWatch(everyMs);
  }

  progress(note: string, { iteration }: { iteration?: number } = {}): void {
    this.reporter.emit('run.progressed', { note, iteration });
  }

  startWork(item: WorkItem): void {
    this.reporter.emit('work.started', { ...item, source: 'declared' });
  }

  queueWork(item: WorkItem): void {
    this.reporter.emit('work.queued', { ...item, source: 'declared' });
  }

  finishWork(key: string, outcome: WorkOutcome, detail?: string): void {
    this.reporter.emit('work.finished', { key, outcome, detail });
  }

  pause(...[reason, { question, until } = {}]: Parameters<Run['pause']>): void {
    this.reporter.emit('run.paused', { reason, question, until: until?.toISOString() });
  }

  resume(): void {
    this.reporter.emit('run.resumed', {});
  }

  message(role: 'user' | 'assistant' | 'tool', text: string): void {
    this.reporter.emit('message.recorded', { role, text });
  }

  usage(totals: Usage): void {
    this.reporter.emit('usage.reported', totals);
  }

  /** What the server has priced this run at, while it has a limit. Nothing where the server is away. */
  async pricedCost(): Promise<number | undefined> {
    const { outbox, site, instanceId } = this.owner;
    try {
      await outbox.send();
      const { spent } = await fetchInbox(site.server(), instanceId, 0, { timeoutMs: 5000 });
      return spent?.runId === this.runId ? spent.costUsd : undefined;
    } catch {
      return undefined;
    }
  }

  act(act: ActReport): void {
    this.acts.noteReported(act);
    this.reporter.emit('act.recorded', act);
  }

  command(command: string, { cwd = this.owner.site.cwd, ...ending }: CommandResult = {}): Promise<void> {
    const ok = ending.exitCode === undefined ? undefined : ending.exitCode === 0;
    const check = checkIn(simpleCommands(command), ending.exitCode);
    const report = (): void => {
      for (const step of stepsOfCommand(command, { ok, check }))
        this.reporter.emit('run.progressed', { note: command, ...step });
    };
    if (!check) report();
    const seen = this.acts.command({ command, cwd, ...ending });
    return this.inOrder(async () => {
      this.reporter.recordActs(await seen);
      await this.follower.noteReach(shellCall(command, cwd));
      await this.observe();
      // A check follows its snapshot, so that what it wrote itself does not outdate it.
      if (check) report();
    });
  }

  /** Records the acts of the program that was the whole run. */
  programEnded(call: ShellCall & Ending): Promise<void> {
    return this.inOrder(async () => this.reporter.recordActs(await this.acts.command(call)));
  }

  snapshot(): Promise<void> {
    return this.inOrder(() => this.observe());
  }

  end(outcome: RunOutcome = 'completed', details: { summary?: string; stopReason?: string } = {}): Promise<void> {
    clearTimeout(this.watch);
    if (!this.ending) void this.sweep(true);
    this.ending ??= this.inOrder(async () =>
      this.reporter.endRun({ outcome, ...details }, await this.follower.closeRun(this.owner.site.checkout)),
    );
    return this.ending;
  }

  /** The run's snapshots take in the checkouts that this call goes to. */
  follow(call: ToolCall): Promise<void> {
    return this.inOrder(() => this.follower.noteReach(call));
  }

  private sweep(last: boolean): Promise<void> {
    return this.inOrder(async () => this.reporter.recordActs(await this.acts.sweep({ last })));
  }

  private keepWatch(everyMs: number): void {
    if (this.ending) return;
    this.watch = setTimeout(
      () => Promise.all([this.sweep(false), this.snapshot()]).then(() => this.keepWatch(everyMs)),
      everyMs,
    ).unref();
  }

  /** Gives `step` the reporter once the steps before it are done. */
  inOrder(step: (reporter: Reporter) => Promise<void>): Promise<void> {
    this.steps = this.steps.then(() => step(this.reporter)).catch((error: Error) => this.owner.warn(error.message));
    return this.steps;
  }

  private async observe(): Promise<void> {
    const probe = await this.follower.lookInRun(this.owner.site.checkout);
    if (this.reporter.sendTree(probe) && !probe.snapshot.error) this.onTreeChange?.();
  }
}
