import { type Database, type Touch, touchPresence } from '@muster/db';
import { Appender } from './appender.ts';
import { GroupCommit } from './group-commit.ts';
import { ProjectionWatch } from './projection-watch.ts';
import { WakeWatch } from './wake-watch.ts';
import { WorkspaceMetrics } from './workspace-metrics.ts';

const MOST_TOUCHES = 20_000;
const TOUCH_GAP_MS = 10;

/** What one API process keeps for one workspace. Nothing here is shared with another, so a flood stays its own. */
export class Workspace {
  readonly metrics = new WorkspaceMetrics();
  readonly appender: Appender;
  readonly presence: GroupCommit<Touch, void>;
  readonly projection: ProjectionWatch;
  readonly wakes: WakeWatch;

  constructor(
    readonly db: Database,
    readonly id: number,
    wakeWorker: (urgent?: boolean) => void,
  ) {
    this.projection = new ProjectionWatch(db, id, () => wakeWorker(true));
    this.wakes = new WakeWatch(db, id);
    this.appender = new Appender(db, id, this.metrics, () => {
      wakeWorker();
      this.wakes.look();
    });
    this.presence = new GroupCommit({
      capacity: MOST_TOUCHES,
      gapMs: TOUCH_GAP_MS,
      weigh: () => 1,
      take: (waiting) => waiting.length,
      flush: (touches) => touchPresence(db, id, touches).then(() => []),
    });
  }
}

export class Workspaces {
  private readonly known = new Map<number, Workspace>();

  constructor(
    private readonly db: Database,
    private readonly wakeWorker: (workspaceId: number, urgent?: boolean) => void,
  ) {}

  get(id: number): Workspace {
    const workspace = this.known.get(id) ?? new Workspace(this.db, id, (urgent) => this.wakeWorker(id, urgent));
    this.known.set(id, workspace);
    return workspace;
  }

  heardProjected(id: number, position: number): void {
    const workspace = this.known.get(id);
    workspace?.projection.reach(position);
    workspace?.wakes.look();
  }
}
