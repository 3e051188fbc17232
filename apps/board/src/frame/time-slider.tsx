import { History } from 'lucide-react';
import { type ReactNode, useEffect, useState } from 'react';
import { usePlace } from '../place/place.ts';
import { useKeys } from '../place/use-keys.ts';
import { useView } from '../server/views.ts';
import { HORIZONS, localTime } from '../show/times.tsx';

/** Reading the past replays the log, so a drag asks only where it rests. */
const REST_MS = 150;
const STOPS = 1000;
const KEY_STOPS = 20;

const isIsoTime = (text = ''): boolean => new Date(text).toJSON() === text;

export function TimeSlider({ since, now }: { since: string; now: string }): ReactNode {
  const { place, go, adjust } = usePlace();
  const [horizon, setHorizon] = useState(Infinity);
  const [held, setHeld] = useState<{ at: string | undefined }>();
  const at = held ? held.at : place.at;
  const end = Date.parse(now);
  const start = Math.max(Date.parse(since), end - horizon);
  // The address may name a position, or nothing that the log has: only the server can say when that is.
  const named = useView('moment', place.at && !isIsoTime(place.at) ? { asOf: place.at } : undefined, place.at);
  const known = held?.at ?? (isIsoTime(place.at) ? place.at : named.data?.asOf);
  const time = known ? Date.parse(known) : end;
  const stop = at ? Math.min(STOPS - 1, Math.round((STOPS * (time - start)) / (end - start))) : STOPS;

  function moveTo(next: number): void {
    const moment = start + Math.ceil(((end - start) * Math.max(0, next)) / STOPS);
    setHeld({ at: next >= STOPS ? undefined : new Date(moment).toISOString() });
  }

  useEffect(() => {
    if (!held) return;
    const timer = setTimeout(() => {
      // Leaving the present is a step for Back; moving about in the past is not.
      (place.at ? adjust : go)(held);
      setHeld(undefined);
    }, REST_MS);
    return () => clearTimeout(timer);
  }, [held, place.at, go, adjust]);
  useKeys({ '[': () => moveTo(stop - KEY_STOPS), ']': () => moveTo(stop + KEY_STOPS), n: () => moveTo(STOPS) });

  const words = at ? (known ? localTime(time) : '…') : 'Now';
  return (
    <footer className="time-slider" data-past={at !== undefined}>
      <div className="bar">
        <History />
        <select
          aria-label="How far back the slider goes"
          value={horizon}
          onChange={(event) => setHorizon(Number(event.target.value))}
        >
          {HORIZONS.map(([name, length]) => (
            <option key={name} value={length}>
              {name}
            </option>
          ))}
        </select>
        <span className="muted start">{localTime(start)}</span>
        <input
          type="range"
          aria-label="Time"
          aria-valuetext={words}
          max={STOPS}
          value={stop}
          onChange={(event) => moveTo(event.target.valueAsNumber)}
        />
        <strong>{words}</strong>
        <button type="button" className={at && 'primary'} disabled={!at} onClick={() => moveTo(STOPS)}>
          Back to now
        </button>
      </div>
    </footer>
  );
}
