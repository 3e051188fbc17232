import { type Database, readProgress } from '@muster/db';

const POLL_MS = 50;

interface Waiter {
  position: number;
  done(): void;
}

/** Lets readers wait for the projector without holding a connection. One poll serves them all, behind the notices. */
export class ProjectionWatch {
  private readonly waiters = new Set<Waiter>();
  private poll?: NodeJS.Timeout;

  constructor(
    private readonly db: Database,
    private readonly workspaceId: number,
    private readonly hurryWorker: () => void,
  ) {}

  /** Resolves when the position is projected or the time is up; the caller looks which. */
  until(position: number, timeoutMs: number): Promise<void> {
    return new Promise((resolve) => {
      const done = (): void => {
        clearTimeout(timer);
        this.waiters.delete(waiter);
        resolve();
      };
      const waiter = { position, done };
      const timer = setTimeout(done, timeoutMs);
      this.waiters.add(waiter);
      this.hurryWorker();
      // The notice may have come between the caller's look and now.
      this.poll ??= setTimeout(() => void this.look(), 0);
    });
  }

  reach(position: number): void {
    for (const waiter of this.waiters) if (waiter.position <= position) waiter.done();
  }

  private async look(): Promise<void> {
    const progress =
      this.waiters.size > 0 ? await readProgress(this.db, this.workspaceId).catch(() => undefined) : undefined;
    if (progress) this.reach(progress.checkpoint);
    this.poll = this.waiters.size > 0 ? setTimeout(() => void this.look(), POLL_MS) : undefined;
  }
}
