import { type Database, limitConnections, type Touch, touchPresence } from '@muster/db';
import pLimit from 'p-limit';
import { Appender } from './appender.ts';
import { GroupCommit } from './group-commit.ts';
import { Lanes } from './lanes.ts';
import { ProjectionWatch } from './projection-watch.ts';
import { WakeWatch } from './wake-watch.ts';
import { WorkspaceMetrics } from './workspace-metrics.ts';

const MOST_TOUCHES = 20_000;
const TOUCH_GAP_MS = 10;
/** Of the pool's ten. Writing takes three more at most. */
const READING_CONNECTIONS = 4;
const SLOW_READS_AT_ONCE = 2;

/** What one API process keeps for one workspace. Nothing here is shared with another, so a flood stays its own. */
export class Workspace {
  readonly db: Database;
  readonly metrics = new WorkspaceMetrics();
  readonly appender: Appender;
  readonly presence: GroupCommit<Touch, void>;
  readonly projection: ProjectionWatch;
  readonly wakes: WakeWatch;

  constructor(
    db: Database,
    readonly id: number,
    readonly lanes: Lanes,
    wakeWorker: (urgent?: boolean) => void,
  ) {
    this.db = limitConnections(db, READING_CONNECTIONS);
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
      flush: async (touches) => {
        for (const instanceId of await touchPresence(db, id, touches)) await this.appender.welcomeBack(instanceId);
        return [];
      },
    });
  }
}

export class Workspaces {
  private readonly known = new Map<number, Workspace>();
  private readonly slowReads = pLimit(SLOW_READS_AT_ONCE);

  constructor(
    private readonly db: Database,
    private readonly wakeWorker: (workspaceId: number, urgent?: boolean) => void,
  ) {}

  get(id: number): Workspace {
    const workspace =
      this.known.get(id) ??
      new Workspace(this.db, id, new Lanes(this.slowReads), (urgent) => this.wakeWorker(id, urgent));
    this.known.set(id, workspace);
    return workspace;
  }

  heardProjected(id: number, position: number): void {
    const workspace = this.known.get(id);
    workspace?.projection.reach(position);
    workspace?.wakes.look();
  }
}
