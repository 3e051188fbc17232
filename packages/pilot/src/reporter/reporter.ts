import type { PilotData, PilotEvent, PilotEventType } from '@muster/domain';
import type { Observation } from '../evidence/acts/record.ts';
import type { Look, Probe } from '../evidence/git/probe.ts';
import type { Focus, Whereabouts } from '../state/conversation.ts';
import { snapshotToSend } from './snapshots.ts';

export interface ReporterOptions {
  /** Takes each event, in order. */
  send(event: PilotEvent): void;
  /** The run that is open already. */
  runId?: string;
  /** For a caller that outlives this reporter. */
  memory?: Whereabouts;
  /** Another reporter decides which checkout the agent is shown in. */
  aside?: boolean;
  now?: () => number;
}

/**
 * The one place that opens and ends runs and sends snapshots, whoever reports. It asks neither git nor the server, so
 * a hook can use it while its seat is locked.
 */
export class Reporter {
  private runId: string | undefined;
  private baselineDue = false;
  private readonly send: ReporterOptions['send'];
  private readonly memory: Whereabouts;
  private readonly aside: boolean;
  private readonly now: () => number;

  constructor({ send, runId, memory = {}, aside = false, now = Date.now }: ReporterOptions) {
    this.send = send;
    this.runId = runId;
    this.memory = memory;
    this.aside = aside;
    this.now = now;
  }

  /** The event belongs to the open run, if there is one, unless `data` names another. */
  emit<Type extends PlainEventType>(type: Type, data: PilotData<Type>): void {
    this.pass({ type, data } as PilotEvent);
  }

  /** Records what was seen, and where Muster was blind. `runId` is for a run that is not the open one. */
  recordActs({ acts, blind }: Observation, runId?: string): void {
    for (const act of acts) this.emit('act.recorded', { runId, ...act });
    if (blind) this.emit('events.lost', { runId, reason: blind });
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

  /**
   * Sends each checkout's snapshot, unless it repeats the last or a newer one has overtaken it. A baseline always goes.
   * The agent is shown in the checkout that it last changed, else in the one where it stands.
   */
  sendTree(probe: Probe): boolean {
    const { memory, baselineDue: baseline } = this;
    const looks = [probe, ...(probe.others ?? [])];
    this.baselineDue = false;
    memory.focus = moveFocus(baseline ? undefined : memory.focus, looks);
    const shownPath = memory.focus.path ?? probe.snapshot.repo.path;
    // The one that is shown goes last, so that the one it replaces is filed as it is now.
    const isShown = (look: Look): boolean => !this.aside && look.snapshot.repo.path === shownPath;
    let sent = false;
    for (const look of looks.toSorted((one, other) => Number(isShown(one)) - Number(isShown(other)))) {
      const shown = isShown(look);
      const arrives = shown && (!memory.tree || memory.tree.path !== shownPath);
      const data = snapshotToSend(look, {
        aside: !shown,
        baseline: baseline && shown,
        always: arrives || this.aside,
        now: this.now(),
      });
      if (!data) continue;
      const { branch, repo } = data.error && memory.tree && !arrives ? memory.tree : data;
      if (shown) memory.tree = { path: shownPath, branch, repo: { name: repo.name, githubRepo: repo.githubRepo } };
      this.pass({ type: 'tree.observed', id: data.snapshotId, data });
      sent = true;
    }
    return sent;
  }

  private pass({ data, ...event }: PilotEvent): void {
    this.send({ ...event, data: { ...data, runId: data?.runId ?? this.runId } } as PilotEvent);
  }
}

/** Without an earlier focus, work begins afresh where the agent stands, and only later changes move it. */
function moveFocus(earlier: Focus | undefined, looks: Look[]): Focus {
  let focus = earlier ?? { since: Math.max(...looks.map(({ probedAt }) => probedAt)) };
  for (const { changedAt = 0, snapshot } of looks) {
    if (changedAt > focus.since) focus = { path: snapshot.repo.path, since: changedAt };
    if (snapshot.gone && snapshot.repo.path === focus.path) focus = { since: focus.since };
  }
  return focus;
}

/** The events that need no more than sending. The others have methods of their own. */
export type PlainEventType = Exclude<PilotEventType, 'run.started' | 'run.ended' | 'tree.observed'>;
export type PlainEvent = Extract<PilotEvent, { type: PlainEventType }>;
