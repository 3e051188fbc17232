import type { Database } from '@muster/db';
import type { FoldFailure, StoredEvent } from '@muster/domain';
import { Projection } from '../projection/projection.ts';

const WRITE_EVENTS = 50_000;
/** Of event data. What is held in memory until a write is never much more than the events that gave it. */
const WRITE_CHARS = 16 * 1024 * 1024;

/** A projection of a whole log, which rewrites each row once for many events. */
export class BulkProjection extends Projection {
  private unwrittenEvents = 0;
  private unwrittenChars = 0;

  get writeIsDue(): boolean {
    return this.unwrittenEvents >= WRITE_EVENTS || this.unwrittenChars >= WRITE_CHARS;
  }

  override fold(db: Database, events: StoredEvent[]): Promise<number> {
    this.unwrittenEvents += events.length;
    for (const { data } of events) this.unwrittenChars += data.length;
    return super.fold(db, events);
  }

  override write(transaction: Database): Promise<FoldFailure[]> {
    this.unwrittenEvents = 0;
    this.unwrittenChars = 0;
    return super.write(transaction);
  }
}
