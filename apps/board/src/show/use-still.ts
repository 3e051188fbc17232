import { useEffect, useRef, useState } from 'react';
import { useSearch } from 'wouter/use-browser-location';

const STILL_MS = 3000;

/** A list as it was when the pointer came, until it has left or rested, so that a click lands where it was aimed. */
export function useStill<List>(live: List): { held?: List; hold(): void; release(): void } {
  const address = useSearch();
  const [held, setHeld] = useState<{ list: List; address: string }>();
  const timer = useRef<ReturnType<typeof setTimeout>>(undefined);
  useEffect(() => () => clearTimeout(timer.current), []);

  const release = (): void => setHeld(undefined);
  function hold(): void {
    if (held?.address !== address) setHeld({ list: live, address });
    clearTimeout(timer.current);
    timer.current = setTimeout(release, STILL_MS);
  }
  return { held: held?.address === address ? held.list : undefined, hold, release };
}
