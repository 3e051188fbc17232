import { InvalidArgumentError } from 'commander';

const UNIT_MS = { d: 86_400_000, h: 3_600_000, m: 60_000, s: 1000 };
const pad = (value: number): string => String(value).padStart(2, '0');
const localDate = (time: Date): string => `${time.getFullYear()}-${pad(time.getMonth() + 1)}-${pad(time.getDate())}`;

/** Rounds down, so that nothing seems older than it is. */
export function duration(ms: number): string {
  const minutes = Math.floor(ms / UNIT_MS.m);
  if (minutes < 1) return '<1m';
  if (minutes < 60) return `${minutes}m`;
  if (minutes < 48 * 60) return `${Math.floor(minutes / 60)}h${minutes % 60 ? pad(minutes % 60) : ''}`;
  return `${Math.floor(ms / UNIT_MS.d)}d`;
}

/** In the reader's zone, with the date unless it is the date of `now`. */
export function localTime(iso: string, now?: string): string {
  const time = new Date(iso);
  const clock = `${pad(time.getHours())}:${pad(time.getMinutes())}`;
  return now && localDate(new Date(now)) === localDate(time) ? clock : `${localDate(time)} ${clock}`;
}

export const timeAndAge = (iso: string, now: string): string =>
  `${localTime(iso, now)} (${duration(Date.parse(now) - Date.parse(iso))} ago)`;

/** A log position, an age such as `15m`, or a time, which without a zone is local as the table's times are. */
export function parseMoment(typed: string, now = new Date()): string | number {
  const text = typed.trim();
  if (/^\d{1,15}$/.test(text)) return Number(text);
  const age = /^(\d{1,4}) ?([dhms])(?: ago)?$/.exec(text);
  if (age) return new Date(now.getTime() - Number(age[1]) * UNIT_MS[age[2] as keyof typeof UNIT_MS]).toISOString();
  const parts = /^(\d{4}-\d\d-\d\d)?[T ]?(?:(\d\d?)(:\d\d(?::\d\d(?:\.\d+)?)?) ?(Z|[+-]\d\d:?\d\d)?)?$/.exec(
    text.toUpperCase(),
  );
  const [whole, date = localDate(now), hour = '0', rest = ':00', zone = ''] = parts ?? [];
  const time = new Date(`${date}T${hour.padStart(2, '0')}${rest}${zone}`);
  // Date would read 30 February as a day in March.
  if (/\d/.test(whole ?? '') && !Number.isNaN(time.getTime()) && new Date(date).toISOString().startsWith(date))
    return time.toISOString();
  throw new InvalidArgumentError('Give a time (14:30, "2026-08-11 14:30", RFC 3339), an age (15m, 2h) or a position.');
}
