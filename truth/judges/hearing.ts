import type { Seat } from '../oracle/facts.ts';
import type { Truth } from '../oracle/truth.ts';
import type { Entry } from './replies.ts';
import type { Note, Tally } from './tally.ts';

/** One agent's entry, beside what is really so. */
export interface Hearing {
  truth: Truth;
  seat: Seat;
  entry: Entry;
  note: Note;
  tally: Tally;
}
