const MONTHS = ['jan', 'feb', 'mar', 'apr', 'may', 'jun', 'jul', 'aug', 'sep', 'oct', 'nov', 'dec'];
const UNIT_MS: Record<string, number> = { d: 86_400_000, h: 3_600_000, m: 60_000, s: 1000 };

const LEAD_IN = '(?:resets?|try again)(?: at| on)? ';
const DAY = String.raw`(?:(?<month>${MONTHS.join('|')})[a-z]* (?<day>\d\d?)(?:st|nd|rd|th)?,?(?: \d{4})?(?: at)? )?`;
const CLOCK = String.raw`(?<hour>\d\d?)(?::(?<minute>\d\d))?\s?(?<half>[ap])m(?: \((?<zone>[\w/+-]+)\))?`;
const AT_A_TIME = new RegExp(LEAD_IN + DAY + CLOCK, 'i');
const AFTER_A_WHILE = new RegExp(String.raw`${LEAD_IN}in ((?:\d{1,4} ?[dhms][a-z]*,? ?)+)`, 'i');

/** When a usage limit lifts, from the words of a client. Undefined where they do not say. */
export function resetTime(message: string, now: number): string | undefined {
  const parts = [
    ...(AFTER_A_WHILE.exec(message)?.[1]
      ?.toLowerCase()
      .matchAll(/(\d+) ?([dhms])/g) ?? []),
  ];
  const wait = parts.reduce((sum, [, count, unit = '']) => sum + Number(count) * (UNIT_MS[unit] ?? 0), 0);
  const time = wait > 0 ? now + wait : nextOccurrence(AT_A_TIME.exec(message)?.groups, now);
  return time === undefined ? undefined : new Date(time).toISOString();
}

function nextOccurrence(named: Record<string, string | undefined> | undefined, now: number): number | undefined {
  if (!named) return undefined;
  const { month, day, hour, minute = '0', half, zone } = named;
  const offsetAt = (time: number): number => zoneOffset(zone, time);
  const today = new Date(now + offsetAt(now));
  const hours = (Number(hour) % 12) + (half?.toLowerCase() === 'p' ? 12 : 0);
  const candidates = [0, 1].map((later) => {
    const [year, monthIndex, date] = month
      ? [today.getUTCFullYear() + later, MONTHS.indexOf(month.toLowerCase()), Number(day)]
      : [today.getUTCFullYear(), today.getUTCMonth(), today.getUTCDate() + later];
    const wallClock = Date.UTC(year, monthIndex, date, hours, Number(minute));
    return wallClock - offsetAt(wallClock - offsetAt(now));
  });
  return candidates.find((time) => time > now - 60_000);
}

/** NaN for a zone that is not known, which leaves no candidate. */
function zoneOffset(timeZone: string | undefined, time: number): number {
  try {
    const name = new Intl.DateTimeFormat('en', { timeZone, timeZoneName: 'longOffset' }).format(time);
    const [, sign, hours = 0, minutes = 0] = /GMT([+-])(\d\d):(\d\d)/.exec(name) ?? [];
    return (sign === '-' ? -1 : 1) * (Number(hours) * 60 + Number(minutes)) * 60_000;
  } catch {
    return Number.NaN;
  }
}
