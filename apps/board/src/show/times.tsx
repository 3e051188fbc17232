import { createContext, type ReactNode, use } from 'react';

const MINUTE = 60_000;
const HOUR = 60 * MINUTE;
const DAY = 24 * HOUR;

export const HORIZONS = [
  ['Hour', HOUR],
  ['Day', DAY],
  ['Week', 7 * DAY],
  ['All', Infinity],
] as const;

/** The moment that the page speaks of, by the server's clock, so that a wrong clock here makes no age wrong. */
export const Now = createContext(0);

const local = new Intl.DateTimeFormat(undefined, {
  month: 'short',
  day: 'numeric',
  hour: 'numeric',
  minute: '2-digit',
  second: '2-digit',
});

export const localTime = (time: number | string): string => local.format(new Date(time));

/** To the minute, and with no date on the day of `now`. */
export function shortTime(time: string, now: number): string {
  const then = new Date(time);
  const sameDay = then.toDateString() === new Date(now).toDateString();
  return then.toLocaleString(undefined, { timeStyle: 'short', dateStyle: sameDay ? undefined : 'medium' });
}

export function duration(milliseconds: number): string {
  if (milliseconds < MINUTE) return `${Math.max(0, Math.floor(milliseconds / 1000))} s`;
  if (milliseconds < HOUR) return `${Math.floor(milliseconds / MINUTE)} min`;
  if (milliseconds >= 2 * DAY) return `${Math.floor(milliseconds / DAY)} days`;
  const minutes = Math.floor((milliseconds % HOUR) / MINUTE);
  return `${Math.floor(milliseconds / HOUR)} h${minutes ? ` ${minutes} min` : ''}`;
}

export function Ago({ time }: { time: number | string }): ReactNode {
  const then = new Date(time);
  const age = use(Now) - then.getTime();
  return (
    <time dateTime={then.toISOString()} title={localTime(time)}>
      {age < MINUTE ? 'just now' : `${duration(age)} ago`}
    </time>
  );
}
