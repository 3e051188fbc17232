import { expect, test } from 'vitest';
import { resetTime } from '../../src/clients/common/reset-time.ts';

const now = Date.parse('2026-10-24T14:00:00Z');

test.each([
  ["You've hit your limit · resets 5pm (UTC)", '2026-10-24T17:00:00.000Z'],
  ['resets 12:30am (Asia/Kolkata)', '2026-10-24T19:00:00.000Z'],
  // Paris leaves summer time that night.
  ['resets 9am (Europe/Paris)', '2026-10-25T08:00:00.000Z'],
  ['resets Jan 2 at 3pm (America/New_York)', '2027-01-02T20:00:00.000Z'],
  ['Upgrade, or try again at Oct 26th, 2026 9:01 PM.', new Date(2026, 9, 26, 21, 1).toISOString()],
  ['try again in 1 day 2 hours 5 minutes.', '2026-10-25T16:05:00.000Z'],
  ['resets 5pm (Nowhere/Land)', undefined],
  ['Request rejected (429)', undefined],
])('%s', (message, until) => {
  expect(resetTime(message, now)).toBe(until);
});
