import { useStill } from '../show/use-still.ts';
import type { Row } from './arrange.ts';

/** The rows in the order in which they are held still. What each row says stays live. */
export function useStillRows(live: Row[]): { rows: Row[]; hold(): void; release(): void } {
  const { held, hold, release } = useStill(live);
  if (!held) return { rows: live, hold, release };
  const unplaced = new Map(live.map((row) => [row.agent.seq, row]));
  const placed = held.flatMap((row) => {
    const now = unplaced.get(row.agent.seq);
    unplaced.delete(row.agent.seq);
    return now ? { ...now, heading: row.heading } : [];
  });
  return { rows: [...placed, ...[...unplaced.values()].map((row) => ({ ...row, heading: undefined }))], hold, release };
}
