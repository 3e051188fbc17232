import { randomUUID } from 'node:crypto';
import type { PilotData, PilotEvent, PilotEventType } from '@muster/domain';
import { observedActs } from '../evidence/acts/index.ts';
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
import type { Station } from './live-agent.ts';
import type { Outbox } from './outbox.ts';

export class ReportedRun implements Run {
  readonly runId: string;
  readonly env: Record<string, string>;
  /** Told when a snapshot differs from the one before. */
  onTreeChange?: () => void;
  private lastTree: string | undefined;
  /** Steps that ask git take turns, so that their events keep the order of the calls. */
  private steps: Promise<void> = Promise.resolve();
  private watch: NodeJS.Timeout | undefined;
  private ending: Promise<void> | undefined;

  constructor(
    private readonly station: Station,
    private readonly outbox: Outbox,
    runId: string = randomUUID(),
  ) {
    this.runId = runId;
    this.env = { MUSTER_RUN_ID: runId, MUSTER_INSTANCE_ID: station.agent.instanceId };
  }

  async start(objective: string, { workItem, maxIterations, continues }: RunOptions, everyMs: number): Promise<void> {
    this.emit('run.started', { runId: this.runId, objective, maxIterations, continues });
    if (workItem) this.startWork(workItem);
    await this.inTurn(() => this.observe(continues === undefined));
    this.keepWatch(everyMs);
  }

  progress(note: string, { iteration }: { iteration?: number } = {}): void {
    this.emit('run.progressed', { note, iteration });
  }

  startWork(item: WorkItem): void {
    this.emit('work.started', { ...item, source: 'declared' });
  }

  queueWork(item: WorkItem): void {
    this.emit('work.queued', { ...item, source: 'declared' });
  }

  finishWork(key: string, outcome: WorkOutcome, detail?: string): void {
    this.emit('work.finished', { key, outcome, detail });
  }

  pause(...[reason, { question, until } = {}]: Parameters<Run['pause']>): void {
    this.emit('run.paused', { reason, question, until: until?.toISOString() });
  }

  resume(): void {
    this.emit('run.resumed', {});
  }

  message(role: 'user' | 'assistant' | 'tool', text: string): void {
    this.emit('message.recorded', { role, text });
  }

  usage(totals: Usage): void {
    this.emit('usage.reported', totals);
  }

  act(act: ActReport): void {
    this.emit('act.recorded', act);
  }

  command(command: string, { cwd = this.station.cwd, ...ending }: CommandResult = {}): Promise<void> {
    const ok = ending.exitCode === undefined ? undefined : ending.exitCode === 0;
    this.emit('run.progressed', { note: command, command, ok });
    const acts = observedActs({ command, cwd, ...ending });
    return this.inTurn(async () => {
      for (const act of await acts) this.act(act);
      await this.observe(false);
    });
  }

  snapshot(): Promise<void> {
    return this.inTurn(() => this.observe(false));
  }

  end(outcome: RunOutcome = 'completed', details: { summary?: string; stopReason?: string } = {}): Promise<void> {
    clearTimeout(this.watch);
    this.ending ??= this.snapshot().then(() => this.emit('run.ended', { outcome, ...details }));
    return this.ending;
  }

  private keepWatch(everyMs: number): void {
    if (this.ending) return;
    this.watch = setTimeout(() => this.snapshot().then(() => this.keepWatch(everyMs)), everyMs).unref();
  }

  private inTurn(step: () => Promise<void>): Promise<void> {
    this.steps = this.steps.then(step).catch((error: Error) => this.station.warn(error.message));
    return this.steps;
  }

  private async observe(baseline: boolean): Promise<void> {
    const tree = await this.station.probe();
    const [before, now] = [this.lastTree, JSON.stringify(tree)];
    if (now === before) return;
    this.lastTree = now;
    this.emit('tree.observed', { ...tree, ...(baseline && { baseline }) });
    if (before !== undefined && !tree.error) this.onTreeChange?.();
  }

  private emit<Type extends PilotEventType>(type: Type, data: PilotData<Type>): void {
    this.outbox.add({ type, data: { ...data, runId: this.runId } } as PilotEvent);
  }
}
