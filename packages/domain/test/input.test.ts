import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { z } from 'zod';
import {
  checkPlacement,
  clockCorrection,
  countChars,
  maskCredentials,
  parseInput,
  parseReport,
  preparePilotEvent,
  resolveName,
  shorten,
} from '../src/index.ts';
import { act, event, iso, START, start, tree, work } from './support/agent.ts';
import { awkwardText, SEED } from './support/histories.ts';

const filler = (length: number) => 'a1B2'.repeat(length).slice(0, length);

describe('masking', () => {
  test.each([
    [`key sk-ant-api03-${filler(40)} here`, 'key [masked] here'],
    [`sk-${filler(48)}`, '[masked]'],
    [`ghp_${filler(36)} github_pat_${filler(60)}`, '[masked] [masked]'],
    [`mst_runner_${filler(32)}`, '[masked]'],
    [`AKIA${'ABCD'.repeat(4)}`, '[masked]'],
    [`xoxb-${filler(30)}`, '[masked]'],
    [`eyJ${filler(20)}.eyJ${filler(20)}.${filler(20)}`, '[masked]'],
    ['git push https://dev:p@ss!w0rd@example.com/r.git', 'git push https://dev:[masked]@example.com/r.git'],
    ['redis://:hunter2@cache:6379', 'redis://:[masked]@cache:6379'],
    [`https://${filler(40)}@example.com/r.git`, 'https://[masked]@example.com/r.git'],
    ["curl -H 'Authorization: Bearer abc.def-ghi' x", "curl -H 'Authorization: Bearer [masked]' x"],
    ['curl -u dev:hunter2 https://example.com', 'curl -u dev:[masked] https://example.com'],
    ['PGPASSWORD=hunter2 psql', 'PGPASSWORD=[masked] psql'],
    ['AWS_SECRET_ACCESS_KEY="two words" aws s3 ls', 'AWS_SECRET_ACCESS_KEY=[masked] aws s3 ls'],
    ['vercel --token abc123 deploy', 'vercel --token [masked] deploy'],
    ['{"apiKey": "0123456789abcdef"}', '{"apiKey": "[masked]"}'],
    ['a\n-----BEGIN RSA PRIVATE KEY-----\nMIIE\n-----END RSA PRIVATE KEY-----\nb', 'a\n[masked]\nb'],
    ['-----BEGIN OPENSSH PRIVATE KEY-----\nb3BlbnNz', '[masked]'],
  ])('%s', (text, masked) => {
    expect(maskCredentials(text)).toBe(masked);
    expect(maskCredentials(masked)).toBe(masked);
  });

  test.each([
    'the bearer of bad news',
    'fix the token refresh: it expires early',
    'task-management-dashboard-redesign-phase-two',
    'TOKEN=$GITHUB_TOKEN gh pr list',
    'http://localhost:3000/users/@me and git@example.com:acme/shop.git',
    'commit 4b825dc642cb6eb9a060e54bf8d69288fbee4904',
  ])('leaves alone: %s', (text) => {
    expect(maskCredentials(text)).toBe(text);
  });

  test('a key is masked before its text is cut, and in any field', () => {
    const secret = `ghp_${filler(36)}`;
    const { events } = parseReport([work('#1', { title: `${'x'.repeat(1980)} ${secret}` }), tree({ [secret]: '1' })]);
    expect(JSON.stringify(events)).not.toContain('ghp_');
  });
});

test('shortening splits no character, and a second cut counts against the original', () => {
  fc.assert(
    fc.property(
      awkwardText(300),
      fc.integer({ min: 1, max: 200 }),
      fc.integer({ min: 1, max: 200 }),
      (text, first, second) => {
        const kept = Math.min(first, second, countChars(text));
        const omitted = countChars(text) - kept;
        expect(shorten(shorten(text, first), second)).toBe(
          [...text].slice(0, kept).join('') + (omitted ? `…[+${omitted} chars]` : ''),
        );
      },
    ),
    { seed: SEED },
  );
});

describe('a report', () => {
  const refusalOf = (body: unknown) => {
    try {
      return parseReport(body);
    } catch (error) {
      return { ...(error as object), message: (error as Error).message };
    }
  };

  test('may be an envelope, an array or one bare event', () => {
    const { events } = parseReport({ events: [start('r1')] });
    expect([parseReport([start('r1')]).events, parseReport(start('r1')).events]).toEqual([events, events]);
    expect(parseReport({ type: 'run.resumed', sentAt: iso(START) })).toMatchObject({
      events: [{ data: {} }],
      sentAt: iso(START),
      warnings: [],
    });
  });

  test.each([
    [event('run.ended', { outcome: 'finished' }), 'data.outcome', /one of completed, failed/],
    [event('run.started', { objective: 'x' }), 'data.runId', /is missing/],
    [start('r'.repeat(129)), 'data.runId', /at most 128 characters/],
    [{ ...start('r1'), at: '2026-08-11T01:00:00' }, 'at', /no time zone/],
    [{ ...start('r1'), at: '2026-02-30T01:00:00Z' }, 'at', /RFC 3339/],
    [tree({ a: { status: 'odd' } }), 'data.files[0].status', /one of modified/],
    [event('tree.observed', { repo: { name: 'shop' } }), 'data.files', /clean tree/],
    [tree(Object.fromEntries(Array.from({ length: 2001 }, (_, index) => [index, '1']))), 'data.files', /filesOmitted/],
    [event('run.exploded'), 'type', /not known/],
    [event('order.issued'), 'type', /only by the server/],
    [event('constructor'), 'type', /not known/],
  ])('refuses bad event %# by index, field and remedy', (bad, field, remedy) => {
    expect(refusalOf([start('r1'), bad])).toMatchObject({
      details: { index: 1, field },
      message: expect.stringMatching(remedy),
    });
  });

  test('drops and names an unknown field, and reads null as absent, except for an outcome that is unknown', () => {
    const { events, warnings } = parseReport([
      { ...work('#1', { title: null, colour: 'red' }), id: null },
      act('push', null),
    ]);
    expect(JSON.parse(JSON.stringify(events))).toEqual([work('#1'), act('push', null)]);
    expect(warnings).toEqual([
      { code: 'unknown_field', message: '"data.colour" is not a known field and was dropped.' },
    ]);
  });

  test('names an unknown field inside an object that may be null', () => {
    const change = z.object({ team: z.object({ maxTokens: z.int().nullish() }).nullish() });
    const warnings = [];
    expect(parseInput(change, { team: { maxTokens: null, colour: 'red' } }, warnings)).toEqual({
      team: { maxTokens: null },
    });
    expect(warnings).toMatchObject([{ message: '"team.colour" is not a known field and was dropped.' }]);
  });

  test('shortens long prose, and replaces what Postgres cannot store', () => {
    const [first] = parseReport(work('a\0b\ud83d', { title: '🧾'.repeat(2500) })).events;
    expect(first?.data).toEqual({ key: 'a\ufffdb\ufffd', title: `${'🧾'.repeat(2000)}…[+500 chars]` });
  });

  test("a duplicate is known by its content as sent, whatever the order of its keys or the clock's correction", () => {
    const hashOf = (data: object, sentAt: number) => {
      const [parsed] = parseReport({ type: 'work.started', data, id: 'e1', at: '2026-08-10t23:00:00+02:00' }).events;
      return parsed && preparePilotEvent('shop', parsed, clockCorrection(iso(sentAt), START)).hash;
    };
    expect(hashOf({ key: '#1', title: 'A' }, START)).toBe(hashOf({ title: 'A', key: '#1' }, START - 60_000));
    expect(hashOf({ key: '#1', title: 'A' }, START)).not.toBe(hashOf({ key: '#1', title: 'B' }, START));
  });
});

describe('names', () => {
  const team = ['Café platform', 'Billing coder', 'Billing coder 2', 'Twin', 'Twin', 'a3', '🧾', 'パン', 'バン'].map(
    (name, index) => ({ name, instanceId: `a${index}` }),
  );

  test.each([
    ['cafe-PLATFORM', 'a0'],
    ['billing coder', 'a1'],
    ['Twin [a4]', 'a4'],
    ['a3', 'a3'],
    ['🧾', 'a6'],
    ['バン', 'a8'],
    ['platf', 'a0'],
  ])('%s is %s', (wanted, instanceId) => {
    expect(resolveName(wanted, team, true).instanceId).toBe(instanceId);
  });

  test('several matches, and part of a name for a tool that changes something, are refused with candidates', () => {
    const refused = (code: string, candidates: string[]) =>
      expect.objectContaining({ code, details: expect.objectContaining({ candidates }) });
    expect(() => resolveName('twin', team, true)).toThrow(refused('ambiguous_agent', ['Twin [a3]', 'Twin [a4]']));
    expect(() => resolveName('platf', team, false)).toThrow(refused('agent_not_found', ['Café platform [a0]']));
    expect(() => resolveName('---', team, true)).toThrow(/none of your subordinates/);
  });
});

test('the graph takes 10,000 direct reports and no more', () => {
  const placement = { instanceId: 'new', chain: ['lead'], levelsBelow: 0 };
  expect(() => checkPlacement({ ...placement, siblings: 9999 })).not.toThrow();
  expect(() => checkPlacement({ ...placement, siblings: 10_000 })).toThrow(/10000 direct reports/);
});
