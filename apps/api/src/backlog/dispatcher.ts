import { setTimeout as sleep } from 'node:timers/promises';
import { hasReadyGoal, type Queue, queuesFilledSince, readBacklogHead } from '@muster/db';
import { type EventType, Refusal } from '@muster/domain';
import { readPresent } from '../tools/orders/present-state.ts';
import { GroupCommit } from '../workspace/group-commit.ts';
import { ANYONE } from '../workspace/wake-watch.ts';
import type { Workspace } from '../workspace/workspaces.ts';
import { giveGoal, queuesOf, type Taker } from './give-goal.ts';
import { releaseGoals } from './release-goals.ts';

const FILLS_A_QUEUE: EventType[] = ['goal.queued', 'goal.released'];
/** A wait can also end in ways that no single event shows, so every held goal is looked at this often. */
const SWEEP_MS = 60_000;
/** An act that lands work wakes nobody. */
const LOOK_AGAIN_MS = 5000;
const RETRY_MS = 1000;

interface Listener {
  taker: Taker;
  /** Its own events end its wait, so these hold for as long as it listens. */
  queues?: string[];
}

/**
 * Gives the goals of a workspace's backlogs to the agents that read their inbox through this process. All that it
 * remembers only saves work: the log decides.
 */
class Dispatcher {
  /** Longest waiting first. */
  private readonly listeners = new Set<Listener>();
  private readonly releases: GroupCommit<number, void>;
  private releasedThrough = 0;
  private sweptAt = 0;
  /** Every listener has been offered the goals that were ready by this position. */
  private offeredThrough = Infinity;
  private following = false;
  private nudge = new AbortController();

  constructor(private readonly workspace: Workspace) {
    this.releases = new GroupCommit({
      capacity: Infinity,
      weigh: () => 1,
      take: (waiting) => waiting.length,
      flush: (heads) => this.release(heads.reduce((one, other) => Math.max(one, other))).then(() => []),
    });
  }

  /** Gives an agent its next goal, if there is one. Releasing comes first, so that no newer goal overtakes. */
  async serve(taker: Taker, head: number): Promise<boolean> {
    try {
      await this.releases.submit(head);
      return await giveGoal(this.workspace, taker);
    } catch (error) {
      // Overload or an upgrade delays the goal, and must not keep the agent from its other orders.
      if (error instanceof Refusal) return false;
      throw error;
    }
  }

  /** While `waiting` lasts, offers an agent the goals that become ready after `head`. */
  async listen(taker: Taker, head: number, waiting: Promise<void>): Promise<void> {
    const listener = { taker };
    this.listeners.add(listener);
    if (head < this.offeredThrough) {
      this.offeredThrough = head;
      this.nudge.abort();
    }
    if (!this.following) void this.follow();
    await waiting;
    this.listeners.delete(listener);
    if (this.listeners.size === 0) this.nudge.abort();
  }

  private async release(head: number): Promise<void> {
    const sweeps = Date.now() - this.sweptAt > SWEEP_MS;
    if (!sweeps && head <= this.releasedThrough) return;
    if (!(await releaseGoals(this.workspace, sweeps ? undefined : this.releasedThrough, head))) return;
    this.releasedThrough = head;
    if (sweeps) this.sweptAt = Date.now();
  }

  private async follow(): Promise<void> {
    this.following = true;
    while (this.listeners.size > 0) {
      this.nudge = new AbortController();
      await this.workspace.wakes.next([ANYONE], this.offeredThrough, LOOK_AGAIN_MS, this.nudge.signal);
      // With the database away the listeners wait on, and the next round starts from the same place.
      if (this.listeners.size > 0) await this.offerNewGoals().catch(() => sleep(RETRY_MS, undefined, { ref: false }));
    }
    this.following = false;
    this.offeredThrough = Infinity;
  }

  private async offerNewGoals(): Promise<void> {
    const { db, id } = this.workspace;
    const from = this.offeredThrough;
    const { head, goalsWait } = await readBacklogHead(db, id);
    if (goalsWait) {
      await this.releases.submit(head);
      for (const queue of await queuesFilledSince(db, id, from, FILLS_A_QUEUE)) await this.offer(queue);
    }
    // A listener that came meanwhile may have moved the position back.
    if (this.offeredThrough === from) this.offeredThrough = head;
  }

  private async offer(queue: Queue): Promise<void> {
    const { workspace } = this;
    for (const listener of this.listeners) {
      const { taker } = listener;
      listener.queues ??= await readPresent(workspace, taker.instanceId, async ({ replay }) =>
        queuesOf(taker, replay.state),
      );
      if (!listener.queues.includes(queue.queue)) continue;
      await giveGoal(workspace, taker);
      if (!(await hasReadyGoal(workspace.db, workspace.id, queue))) return;
    }
  }
}

const dispatchers = new WeakMap<Workspace, Dispatcher>();

export function dispatcherOf(workspace: Workspace): Dispatcher {
  const dispatcher = dispatchers.get(workspace) ?? new Dispatcher(workspace);
  dispatchers.set(workspace, dispatcher);
  return dispatcher;
}
