import type { StatusEntry, StatusReply } from '@muster/payload';
import fc from 'fast-check';
import picocolors from 'picocolors';
import stringWidth from 'string-width';
import { afterEach, expect, test, vi } from 'vitest';
import { agentPage } from '../../src/status/agent-page.ts';
import { teamTable } from '../../src/status/team-table.ts';
import { printableJson } from '../../src/terminal/printable.ts';
import { duration, localTime, parseMoment } from '../../src/terminal/times.ts';

const at = '2026-08-11T01:53:00Z';
const screen = (width = Number.POSITIVE_INFINITY) => ({ width, colors: picocolors.createColors(false) });
const replyOf = (...subordinates: Partial<StatusEntry>[]) =>
  ({
    asOf: at,
    total: subordinates.length,
    counts: { working: subordinates.length },
    position: 7,
    coverage: { note: '' },
    subordinates: subordinates.map((entry) => ({ instanceId: 'shop', name: 'Shop', activity: 'working', ...entry })),
  }) as StatusReply;

const saying = (text: string) =>
  replyOf({
    instanceId: text,
    name: text,
    question: text,
    note: text,
    latest: text,
    workItem: { key: text, title: text, url: text },
    warnings: [{ code: 'x', message: text }],
    repo: {
      observedAt: at,
      error: text,
      name: text,
      branch: text,
      files: [{ path: text, workItem: text, class: 'leftover', dirtySince: at, lastChangedAt: at }],
    },
    acts: [{ kind: 'push', summary: text, ok: null, at }],
    runs: [{ runId: text, objective: text }],
    work: [{ key: text, status: 'done', at }],
    connectivity: { host: text, engine: text },
  });

afterEach(() => vi.unstubAllEnvs());

test("agents' text can neither drive the terminal nor forge a line", () => {
  const hostile = 'a\x1b]0;title\x07\x1b[2J\x9b31m\r\nforged\u202e\x7f\b\u2028';
  for (const render of [teamTable, agentPage]) {
    const lines = render(saying(hostile), screen()).split('\n');
    expect(lines.join('')).not.toMatch(/[\p{Cc}\u202e\u2028]/u);
    expect(lines).toHaveLength(render(saying('plain'), screen()).split('\n').length);
  }
  const json = printableJson(JSON.stringify(hostile));
  expect(json).toMatch(/^[ -~]+$/);
  expect(JSON.parse(json)).toBe(hostile);
});

test('no line is wider than the terminal, whatever the script', () => {
  const texts = fc.string({ unit: fc.constantFrom('a', 'word ', '買', '🛒', 'é'), minLength: 1, maxLength: 60 });
  const fits = fc.property(texts, fc.integer({ min: 20, max: 160 }), (text, width) => {
    const lines = [teamTable, agentPage].flatMap((render) => render(saying(text), screen(width)).split('\n'));
    expect(lines.filter((line) => stringWidth(line) > width)).toEqual([]);
  });
  fc.assert(fits, { seed: 1, numRuns: 60 });
});

test('a tree that nobody saw is unknown, and an item that nobody named is not guessed', () => {
  const reply = replyOf(
    { name: 'unseen', repo: null, workItem: null, latest: 'Fix the cart' },
    { name: 'failed', repo: { observedAt: at, error: 'not a repository' } },
    { name: 'tidy', repo: { observedAt: at, dirtyFiles: 0, unpushed: 2 } },
  );
  expect(teamTable(reply, screen()).split('\n').slice(3)).toEqual([
    'AGENT   ACTIVITY  QUIET  WORK ITEM   FILES',
    'unseen  working   -      none named  unknown',
    'failed  working   -      -           unknown',
    '  ! tree unknown: not a repository',
    'tidy    working   -      -           clean, 2 unpushed',
  ]);
});

test('a finished work item is shown as the last one, not the current one', () => {
  const reply = replyOf({ workItem: null, lastWorkItem: { key: '#9', outcome: 'needs_human' } });
  expect(teamTable(reply, screen())).toContain('none (last: #9, needs human)');
});

test('two agents of one name are told apart', () => {
  expect(teamTable(replyOf({ instanceId: 'a' }, { instanceId: 'b' }), screen())).toMatch(/^Shop \[a\].*\nShop \[b\]/m);
});

test('a stale reply says so', () => {
  expect(teamTable({ ...replyOf({}), stale: { eventsBehind: 12 } }, screen())).toContain('12 events behind');
});

test('times are local, and ages round down', () => {
  vi.stubEnv('TZ', 'America/New_York');
  expect(localTime(at, at)).toBe('21:53');
  expect(localTime(at, '2026-08-11T05:00:00Z')).toBe('2026-08-10 21:53');
  expect([0.9, 59.9, 60, 125, 3000].map((minutes) => duration(minutes * 60_000))).toEqual([
    '<1m',
    '59m',
    '1h',
    '2h05',
    '2d',
  ]);
});

test.each([
  ['412', 412],
  ['15m', '2026-08-11T01:38:00.000Z'],
  ['9:30', '2026-08-10T13:30:00.000Z'],
  ['2026-01-05', '2026-01-05T05:00:00.000Z'],
  [' 2026-08-10 21:53 ', '2026-08-11T01:53:00.000Z'],
  ['2026-08-11t03:53:00.5+02:00', '2026-08-11T01:53:00.500Z'],
])('--as-of %j is %j in New York', (typed, meant) => {
  vi.stubEnv('TZ', 'America/New_York');
  expect(parseMoment(typed, new Date(at))).toBe(meant);
});

test.each(['', 'T', 'yesterday', '01/02/2026', '2026-02-30', '2026-13-01', '25:00', '-3'])(
  '--as-of %j is refused',
  (typed) => {
    expect(() => parseMoment(typed)).toThrow('Give a time');
  },
);
