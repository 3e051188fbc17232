import type { Order } from '@muster/domain';
import type { Engine, RunOutcome, Turn } from '../sdk-types/api.ts';

/** The folder that one run works in. */
export interface Workplace {
  folder: string;
  /** What a model that is new to it is told. */
  account?: string;
  /** Awaited before each turn. */
  prepare?(turn: Turn): Promise<void>;
  leave?(outcome: RunOutcome): void;
}

/** `resumed` is the folder of the conversation that a prompt continues. */
export type FindWorkplace = (order: Order, resumed: string | undefined, signal: AbortSignal) => Promise<Workplace>;

/** So many runs in a row without a workplace point to the machine, which would fail every goal in the backlog. */
const MOST_FAILURES = 2;

/** Where a Pilot's runs work, one after another. */
export class Workplaces {
  private current: Workplace | undefined;
  private failures = 0;

  constructor(private readonly find: FindWorkplace) {}

  get isOnLastTry(): boolean {
    return this.failures >= MOST_FAILURES - 1;
  }

  /** Gives the folder, or why there is none. */
  async enter(...request: Parameters<FindWorkplace>): Promise<string | Error> {
    try {
      this.current = await this.find(...request);
      return this.current.folder;
    } catch (error) {
      this.failures++;
      return error as Error;
    }
  }

  /** The engine, run in the workplace that was entered last. */
  around(engine: Engine): Engine {
    return async (given) => {
      const { folder = given.cwd, account, prepare } = this.current ?? {};
      const turn = { ...given, cwd: folder };
      await prepare?.(turn).catch((error) => {
        if (!turn.signal.aborted) this.failures++;
        throw error;
      });
      this.failures = 0;
      return engine(account && turn.memory === undefined ? { ...turn, prompt: `${turn.prompt}\n${account}\n` } : turn);
    };
  }

  /** Throws if the Pilot should take no more goals. */
  leave(outcome: RunOutcome): void {
    this.current?.leave?.(outcome);
    this.current = undefined;
    if (this.failures >= MOST_FAILURES)
      throw new Error(`No worktree could be made ready for ${MOST_FAILURES} runs in a row, so it takes no more goals.`);
  }
}
