import { useEffect, useRef, useState } from 'react';
import { useSearch } from 'wouter/use-browser-location';
import type { Row } from './arrange.ts';

const STILL_MS = 3000;

/**
 * The rows in the order that they had when the pointer came, until it has left or rested, so that a click lands on
 * the agent that it was aimed at. What each row says stays live.
 */
export function useStillRows(live: Row[]): { rows: Row[]; hold(): void; release(): void } {
  const address = useSearch();
  const [held, setHeld] = useState<{ rows: Row[]; address: string }>();
  const timer = useRef<ReturnType<typeof setTimeout>>(undefined);
  useEffect(() => () => clearTimeout(timer.current), []);

  const release = (): void => setHeld(undefined);
  function hold(): void {
    if (held?.address !== address) setHeld({ rows: live, address });
    clearTimeout(timer.current);
    timer.current = setTimeout(release, STILL_MS);
  }

  if (held?.address !== address) return { rows: live, hold, release };
  const unplaced = new Map(live.map((row) => [row.agent.seq, row]));
  const placed = held.rows.flatMap((row) => {
    const now = unplaced.get(row.agent.seq);
    unplaced.delete(row.agent.seq);
    return now ? { ...now, heading: row.heading } : [];
  });
  return { rows: [...placed, ...[...unplaced.values()].map((row) => ({ ...row, heading: undefined }))], hold, release };
}
