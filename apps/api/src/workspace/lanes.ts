import { setTimeout as sleep } from 'node:timers/promises';
import { Refusal } from '@muster/domain';
import pLimit, { type LimitFunction } from 'p-limit';

const MOST_WAITING = 16;
/** How much longer than a large body held the thread the next one waits. */
const REST_FACTOR = 2;

function inLane<Result>(lane: LimitFunction, what: string, task: () => Promise<Result>): Promise<Result> {
  if (lane.pendingCount < MOST_WAITING) return lane(task);
  return Promise.reject(new Refusal('overloaded', `The workspace has too many ${what} waiting. Try again shortly.`));
}

/** One workspace's costly work goes one piece at a time, so that a flood of it delays only that workspace. */
export class Lanes {
  private readonly slowReads = pLimit(1);
  private readonly largeBodies = pLimit(1);

  /** `allSlowReads` is shared. Each workspace has one read in it at most, so they take turns. */
  constructor(private readonly allSlowReads: LimitFunction) {}

  slowRead<Result>(read: () => Promise<Result>): Promise<Result> {
    return inLane(this.slowReads, 'searches and reads of the past', () => this.allSlowReads(read));
  }

  /** Resolves when a large body may be parsed. Parsing and validating it hold the thread, so a rest follows. */
  largeBody(): Promise<void> {
    return new Promise((mayParse, refuse) => {
      inLane(this.largeBodies, 'large requests', async () => {
        const began = performance.now();
        mayParse();
        await sleep(0);
        await sleep((performance.now() - began) * REST_FACTOR);
      }).catch(refuse);
    });
  }
}
