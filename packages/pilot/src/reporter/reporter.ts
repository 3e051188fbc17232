import type { PilotData, PilotEvent, PilotEventType } from '@muster/domain';
import type { Probe } from '../evidence/git/probe.ts';
import type { SentTree } from '../state/conversation.ts';
import { fingerprint } from '../system/fingerprint.ts';

export interface ReporterOptions {
  /** Takes each event, in order. */
  send(event: PilotEvent): void;
  /** The run that is open already. */
  runId?: string;
  /** Holds the last snapshot sent, for a caller that outlives this reporter. */
  memory?: { tree?: SentTree };
  now?: () => number;
}

/**
 * The one place that opens and ends runs and sends snapshots, whoever reports. It reads and writes nothing itself, so
 * a hook can use it while its seat is locked.
 */
export class Reporter {
  private runId: string | undefined;
  private baselineDue = false;
  private readonly send: ReporterOptions['send'];
  private readonly memory: { tree?: SentTree };
  private readonly now: () => number;

  constructor({ send, runId, memory = {}, now = Date.now }: ReporterOptions) {
    this.send = send;
    this.runId = runId;
    this.memory = memory;
    this.now = now;
  }

  /** The event belongs to the open run, if there is one, unless `data` names another. */
  emit<Type extends PlainEventType>(type: Type, data: PilotData<Type>): void {
    this.pass({ type, data } as PilotEvent);
  }

  /** Unless the run continues another, the next snapshot is its baseline. */
  openRun(start: PilotData<'run.started'>): void {
    this.runId = start.runId;
    this.baselineDue = start.continues === undefined;
    this.pass({ type: 'run.started', data: start });
  }

  /** `last` is the tree as the run left it. With a `runId`, the ending may be another run's than the open one. */
  endRun(ending: PilotData<'run.ended'>, last: Probe | undefined): void {
    if (last) this.sendTree(last);
    this.pass({ type: 'run.ended', data: ending });
    if (ending.runId === undefined || ending.runId === this.runId) this.runId = undefined;
  }

  /** A baseline always goes. Another snapshot does not if it repeats the last, or if a newer one has overtaken it. */
  sendTree({ snapshot, probedAt }: Probe): boolean {
    const [last, baseline] = [this.memory.tree, this.baselineDue];
    // A time in the future only shows that the clock was set back.
    const overtaken = last && probedAt < last.probedAt && last.probedAt <= this.now();
    if (overtaken && !baseline) return false;
    this.baselineDue = false;
    const digest = fingerprint(JSON.stringify(snapshot));
    const { branch, repo } = snapshot.error && last ? last : snapshot;
    this.memory.tree = { digest, probedAt, branch, repo: { name: repo.name, githubRepo: repo.githubRepo } };
    if (!baseline && digest === last?.digest) return false;
    this.pass({ type: 'tree.observed', data: { ...snapshot, ...(baseline && { baseline }) } });
    return true;
  }

  private pass({ type, data }: PilotEvent): void {
    this.send({ type, data: { ...data, runId: data?.runId ?? this.runId } } as PilotEvent);
  }
}

/** The events that need no more than sending. The others have methods of their own. */
export type PlainEventType = Exclude<PilotEventType, 'run.started' | 'run.ended' | 'tree.observed'>;
export type PlainEvent = Extract<PilotEvent, { type: PlainEventType }>;
