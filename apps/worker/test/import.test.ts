import { readFileSync } from 'node:fs';
import { Readable } from 'node:stream';
import { type Database, listWorkspaces, openDatabase } from '@muster/db';
import { createTestDatabase } from '@muster/db/testing';
import { exportWorkspace, importWorkspace } from '@muster/worker';
import fc from 'fast-check';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';

describe('reading a file', () => {
  const clean = readFileSync(new URL('../../cli/test/release/format-1/export.ndjson', import.meta.url), 'utf8');
  const lines = clean.trimEnd().split('\n');
  let db: Database;
  let drop: () => Promise<void>;
  let imports = 0;
  beforeAll(async () => {
    const database = await createTestDatabase();
    [db, drop] = [openDatabase(database.url), database.drop];
  });
  afterAll(() => db.destroy().then(drop));

  /** Feeds the file in small pieces, which split lines and characters, and gives the events as exported again. */
  async function reimport(file: string | Buffer, keepUnreadable = false) {
    const bytes = Buffer.from(file);
    const pieces = Array.from({ length: Math.ceil(bytes.length / 101) }, (_, n) =>
      bytes.subarray(n * 101, n * 101 + 101),
    );
    const { name } = await importWorkspace(db, Readable.from(pieces), { name: `w${++imports}`, keepUnreadable });
    const workspace = (await listWorkspaces(db)).find((one) => one.name === name);
    const exported = await Readable.from(exportWorkspace(db, workspace as NonNullable<typeof workspace>)).toArray();
    return exported.slice(1).join('').trimEnd().split('\n');
  }
  const edited = (line: number, edit: (text: string) => string) =>
    lines.with(line - 1, edit(lines[line - 1] as string)).join('\n');
  const lineOf = (text: string) => lines.findIndex((line) => line.includes(text)) + 1;
  const [paused, changed, queued] = [lineOf('run.paused'), lineOf('agent.changed'), lineOf('"id":"once"')];

  test.each([
    ['as it was written', clean],
    ['with a byte-order mark and CRLF', `\ufeff${lines.join('\r\n')}\r\n`],
    ['with blank lines and no last line end', `\n${lines.join('\n \n')}`],
    ['with null for what is absent', edited(2, (line) => line.replace('{', '{"id":null,"body":null,'))],
  ])('takes it %s', async (_, file) => expect(await reimport(file)).toEqual(lines.slice(1)));

  test.each([
    ['an empty file', '', 'Line 1: the file is empty'],
    ['no header', lines.slice(1).join('\n'), 'Line 1: this is not the header'],
    [
      'a newer format',
      edited(1, (line) => line.replace('"version":1', '"version":2')),
      'Line 1: the export has format version 2',
    ],
    ['UTF-16', Buffer.from(`\ufeff${clean}`, 'utf16le'), 'Line 1: it is not UTF-8'],
    ['a cut between lines', lines.slice(0, 10).join('\n'), 'Line 11: the file ends after 9 of'],
    ['a cut in a line', lines.slice(0, 10).join('\n').slice(0, -5), 'Line 10: it is not one whole JSON value'],
    ['a cut of the last line', lines.slice(0, -1).join('\n'), `Line ${lines.length}: the file ends after`],
    ['a lost line', lines.toSpliced(7, 1).join('\n'), 'Line 8: position is 8 where 7 is due'],
    ['two exports in one', clean + clean, `Line ${lines.length + 1}: the file goes on`],
    ['a time with no zone', edited(4, (line) => line.replace('Z"', '"')), 'Line 4: at has no time zone'],
    ['NUL', edited(3, (line) => line.replace('Shop', '\\u0000')), 'Line 3: a text holds NUL'],
    [
      'an unknown agent',
      edited(paused, (line) => line.replace('helper', 'who')),
      `Line ${paused}: no earlier line registers`,
    ],
    [
      'a cycle',
      edited(changed, (line) => line.replace('"lead"', '"docs"')),
      `Line ${changed}: supervisorId makes a cycle`,
    ],
    [
      'a repeated id',
      edited(queued - 1, (line) => line.replace('{', '{"id":"once",')),
      `Line ${queued}: an earlier event`,
    ],
    [
      'bad data',
      edited(paused, (line) => line.replace('"question",', '7,')),
      `Line ${paused}: the event cannot be read`,
    ],
  ])('refuses %s, and leaves nothing', async (_, file, message) => {
    const before = await listWorkspaces(db);
    await expect(reimport(file)).rejects.toThrow(message);
    expect(await listWorkspaces(db)).toEqual(before);
  });

  test('lets an unreadable event in on request', async () => {
    const file = edited(paused, (line) => line.replace('"question",', '7,'));
    expect(await reimport(file, true)).toEqual(file.split('\n').slice(1));
    expect(await db.selectFrom('fold_failures').select('position').execute()).toEqual([{ position: paused - 1 }]);
  });

  test('answers any damage with a line, or takes the file', () => {
    const damage = fc.tuple(
      fc.nat(clean.length),
      fc.nat(3),
      fc.constantFrom('', '"', '0', '\n', '\\', '9e99', '{}', 'null'),
    );
    const check = async ([at, cut, added]: [number, number, string]) => {
      const error = await reimport(clean.slice(0, at) + added + clean.slice(at + cut)).then(
        () => undefined,
        (thrown) => thrown,
      );
      if (error) expect(error.message).toMatch(/^Line \d+: /);
    };
    return fc.assert(fc.asyncProperty(damage, check), { seed: 5, numRuns: 60 });
  });
});
