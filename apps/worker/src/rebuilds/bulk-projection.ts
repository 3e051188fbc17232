import type { Database } from '@muster/db';
import type { FoldFailure, StoredEvent } from '@muster/domain';
import { type Pause, Projection } from '../projection/projection.ts';

const WRITE_EVENTS = 50_000;
/** Of event data. What is held in memory until a write is never much more than the events that gave it. */
const WRITE_CHARS = 16 * 1024 * 1024;

export const charsOf = (events: StoredEvent[]): number => events.reduce((chars, { data }) => chars + data.length, 0);

export const fillsAWrite = (events: number, chars: number): boolean => events >= WRITE_EVENTS || chars >= WRITE_CHARS;

/** A projection of a whole log, which rewrites each row once for many events. */
export class BulkProjection extends Projection {
  private unwrittenEvents = 0;
  private unwrittenChars = 0;

  get writeIsDue(): boolean {
    return fillsAWrite(this.unwrittenEvents, this.unwrittenChars);
  }

  override fold(db: Database, events: StoredEvent[], pause?: Pause): Promise<number> {
    this.unwrittenEvents += events.length;
    this.unwrittenChars += charsOf(events);
    return super.fold(db, events, pause);
  }

  override write(transaction: Database): Promise<FoldFailure[]> {
    this.unwrittenEvents = 0;
    this.unwrittenChars = 0;
    return super.write(transaction);
  }
}
