import { randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import type { Inbox, Order } from '@muster/domain';
import type { LiveAgent } from '../reporter/live-agent.ts';
import { Reporter } from '../reporter/reporter.ts';
import { followerAt } from '../reporter/site.ts';
import type { Engine, RunOptions, ServeOptions } from '../sdk-types/api.ts';
import { pause, readInbox } from './inbox.ts';
import { type Assignment, Job, type RunEnding } from './job.ts';
import { Journal, type Thread } from './journal.ts';
import { type FindWorkplace, Workplaces } from './workplace.ts';

type Opening = RunOptions & { runId: string };

const MAX_ITERATIONS = 10;
/** The inbox answers at once while it holds a queued order, so a stop is then looked for at this pace. */
const BUSY_POLL_MS = 500;
const CRASHED = 'The Pilot process ended without closing this run; how far the work got is unknown.';

/** Takes orders, one run at a time. The inbox may deliver an order again; the journal sees that it is acted on once. */
export class PilotLoop {
  private readonly journal: Journal;
  private readonly workplaces: Workplaces;
  private readonly leaving = new AbortController();
  private inbox: Inbox = { orders: [], config: {} };
  private current: { runId: string; job: Job; ended: Promise<void> } | undefined;
  private readonly accepted = new Set<string>();
  private fault: unknown;

  constructor(
    private readonly pilot: LiveAgent,
    private readonly engine: Engine,
    private readonly options: ServeOptions & { signal: AbortSignal },
    findWorkplace: FindWorkplace = async () => ({ folder: pilot.site.cwd }),
  ) {
    this.workplaces = new Workplaces(findWorkplace);
    this.journal = new Journal(pilot);
  }

  async serve(): Promise<void> {
    const { site, outbox } = this.pilot;
    const signal = AbortSignal.any([this.options.signal, this.leaving.signal]);
    try {
      await this.pilot.announceLoop();
      await this.closeCrashedRun();
      await outbox.send();
      this.options.log?.(`${this.pilot.name} [${this.pilot.instanceId}] waits for goals in ${site.checkout}.`);
      while (!signal.aborted) {
        // A goal that the backlog gave to a Pilot as it left would lie in its inbox.
        const mayLeave = this.current !== undefined && (this.options.once || this.workplaces.isOnLastTry);
        const inbox = await readInbox(this.pilot, signal, !mayLeave);
        if (!inbox || signal.aborted) break;
        this.obey(inbox);
        if (inbox.orders.length > 0) await pause(BUSY_POLL_MS, signal);
      }
    } finally {
      this.current?.job.halt('cancelled', 'The Pilot was shut down.');
      await this.current?.ended;
      this.journal.release();
    }
    if (this.fault) throw this.fault;
  }

  private async closeCrashedRun(): Promise<void> {
    const runId = this.journal.entries.openRunId;
    if (!runId) return;
    const { folder = this.pilot.site.cwd } = this.journal.entries.last ?? {};
    const { instanceId, name } = this.pilot;
    const site = existsSync(folder) ? this.pilot.moveTo(folder) : undefined;
    const probe = site && (await followerAt(site, { instanceId, name }).closeRun(site.checkout));
    this.reporterOf(runId).endRun({ outcome: 'failed', stopReason: CRASHED }, probe);
    this.journal.write({ openRunId: undefined });
    this.options.log?.(`Run ${runId} was left open, and is now closed as failed.`);
  }

  private reporterOf(runId: string): Reporter {
    return new Reporter({ send: (event) => this.pilot.outbox.add(event), runId });
  }

  private obey(inbox: Inbox): void {
    this.inbox = inbox;
    const listed = new Set(inbox.orders.map((order) => order.orderId));
    for (const orderId of this.accepted) if (!listed.has(orderId)) this.accepted.delete(orderId);
    for (const order of inbox.orders) {
      if (this.journal.has(order.orderId)) this.accept(order);
      else if (order.kind === 'stop') this.stop(order);
    }
    const next = this.waiting('goal', 'prompt').find((order) => order.kind === 'goal' || this.isDue(order));
    if (next && !this.current) this.begin(next);
  }

  private waiting(...kinds: Order['kind'][]): Order[] {
    const isTaken = ({ kind, orderId, runId }: Order): boolean =>
      this.journal.has(orderId) || (kind === 'goal' && this.journal.has(runId));
    return this.inbox.orders.filter((order) => kinds.includes(order.kind) && !isTaken(order));
  }

  /** The thread that a prompt is for. One that names nothing known here is for the last, unless it is bound elsewhere. */
  private threadFor(prompt: Order): Thread | undefined {
    const named = this.journal.threadOf(prompt.conversationId ?? prompt.continues);
    return named ?? (this.isUnbound(prompt) ? this.journal.entries.last : undefined);
  }

  private isUnbound({ conversationId, continues }: Order): boolean {
    return conversationId === undefined && !this.waiting('goal').some(({ runId }) => runId === continues);
  }

  private isDue(prompt: Order): boolean {
    return this.isUnbound(prompt) || this.threadFor(prompt) !== undefined;
  }

  private promptsForOpenRun(): Order[] {
    return this.waiting('prompt').filter((prompt) => this.threadFor(prompt) === this.journal.entries.last);
  }

  /** A stop that names a goal not yet started keeps it from starting. */
  private stop(order: Order): void {
    const runId = order.runId ?? this.current?.runId;
    if (this.current && runId === this.current.runId) {
      // A prompt that was meant for this run must not start it again.
      const earlier = this.inbox.orders.slice(0, this.inbox.orders.indexOf(order));
      const dropped = this.promptsForOpenRun().filter((prompt) => earlier.includes(prompt));
      for (const prompt of dropped) this.take(prompt);
      const note = dropped.length > 0 ? ` Prompts that never reached the engine: ${dropped.length}.` : '';
      this.current.job.halt('cancelled', `Stopped by the Lead.${note}`);
    }
    this.journal.write({}, order.orderId, ...(runId ? [runId] : []));
    this.accept(order);
  }

  private accept({ orderId }: Order): void {
    if (this.accepted.has(orderId)) return;
    this.accepted.add(orderId);
    this.pilot.outbox.add({ type: 'order.accepted', data: { orderId } });
  }

  private begin(order: Order): void {
    const isGoal = order.kind === 'goal';
    const runId = (isGoal && order.runId) || randomUUID();
    const resumed = isGoal ? undefined : this.threadFor(order);
    const thread: Thread = resumed
      ? { ...resumed, id: resumed.id ?? resumed.runId, runId, asked: undefined }
      : { id: runId, runId, objective: order.objective, workItem: order.workItem };
    // The server starts a goal's item itself, and a run that continues the one before takes its item over.
    const opening: RunOptions =
      resumed === this.journal.entries.last ? { continues: resumed?.runId } : { workItem: resumed?.workItem };
    this.journal.open(thread, resumed);
    // The start of its run accepts a goal.
    if (isGoal) this.accepted.add(order.orderId);
    const assignment: Assignment = {
      isGoal,
      objective: order.objective ?? order.text ?? '',
      workItem: thread.workItem,
      earlierGoal: resumed?.objective,
      briefing: order.briefing,
      pursuesGoal: isGoal || resumed?.asked === true,
      maxIterations: order.maxIterations || this.options.maxIterations || MAX_ITERATIONS,
      cwd: this.pilot.site.cwd,
      config: () => this.inbox.config,
      hasPrompts: () => this.promptsForOpenRun().length > 0,
      takePrompts: () => this.promptsForOpenRun().map((prompt) => this.take(prompt)),
      memory: () => this.journal.entries.last?.memory,
      remember: (memory) => this.journal.changeLast({ memory }),
    };
    const job = new Job(this.workplaces.around(this.engine), assignment);
    const ended = this.carryOut(order, job, assignment, { ...opening, runId, conversationId: thread.id })
      .catch((error) => {
        this.fault = error;
      })
      .finally(() => {
        this.current = undefined;
        if (this.options.once || this.fault) this.leaving.abort();
      });
    this.current = { runId, job, ended };
  }

  private take(prompt: Order): string {
    this.journal.write({}, prompt.orderId);
    this.accept(prompt);
    return prompt.text ?? '';
  }

  private async carryOut(order: Order, job: Job, assignment: Assignment, opening: Opening): Promise<void> {
    const { objective, maxIterations, workItem, pursuesGoal, isGoal } = assignment;
    const { runId } = opening;
    const { signal, log } = this.options;
    const folder = await this.workplaces.enter(order, this.journal.entries.last?.folder, signal);
    // Until now nothing has run, so after a crash or a shutdown the order is still there to take.
    if (folder instanceof Error && signal.aborted) return;
    if (typeof folder === 'string') this.journal.changeLast({ folder });
    this.journal.write({ openRunId: runId }, runId, ...(isGoal ? [order.orderId] : []));
    log?.(`Run ${runId} started${typeof folder === 'string' ? ` in ${folder}` : ''}.`);
    const { outcome, done, stopReason } =
      folder instanceof Error
        ? this.failToStart(order, objective, runId, folder)
        : await this.work(folder, job, assignment, { ...opening, maxIterations });
    const left = { workItem: done ? undefined : workItem, asked: pursuesGoal && outcome === 'needs_human' };
    this.journal.changeLast(left, { openRunId: undefined });
    log?.(`Run ${runId} ended: ${outcome}.${stopReason ? ` ${stopReason}` : ''}`);
    this.workplaces.leave(outcome);
  }

  private async work(
    folder: string,
    job: Job,
    { objective, workItem }: Assignment,
    opening: Opening,
  ): Promise<RunEnding> {
    this.pilot.moveTo(folder);
    const run = await this.pilot.startRun(objective, opening);
    const { outcome, done, ...details } = await job.work(run);
    if (done && workItem) run.finishWork(workItem.key, 'done');
    await run.end(outcome, details);
    return { outcome, done, ...details };
  }

  /** It sends no snapshot, since the run was never in any checkout. */
  private failToStart(order: Order, objective: string, runId: string, cause: Error): RunEnding {
    const ending = { outcome: 'failed', stopReason: `It got no worktree. ${cause.message}` } as const;
    const reporter = this.reporterOf(runId);
    reporter.openRun({ runId, objective });
    if (order.kind === 'prompt') this.take(order);
    reporter.endRun(ending, undefined);
    return ending;
  }
}
