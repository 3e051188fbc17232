import { lintSource } from '@secretlint/core';
import { creator } from '@secretlint/secretlint-rule-preset-recommend';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { cleanProse, MASK, maskCredentials, maskPath, splitCut } from '../../src/index.ts';
import { KEYS, ORDINARY, SECRETS } from './masking-table.ts';

const SEED = 11;
const marked = [...SECRETS, ...KEYS.flatMap((key) => [`«${key}»`, `It said "«${key}»", twice.`])];
const typed = (row: string) => row.replace(/[«»]/g, '');
const masked = (row: string) => row.replace(/«[^»]*»/g, MASK);

test('each secret is masked, and nothing around it', () => {
  expect(marked.map((row) => maskCredentials(typed(row)))).toEqual(marked.map(masked));
});

test('ordinary code and prose stay whole, and so does what is masked', () => {
  const whole = [...ORDINARY, ...marked.map(masked)];
  expect(whole.map(maskCredentials)).toEqual(whole);
});

test('a row is masked the same among the others', () => {
  const rows = [...marked, ...ORDINARY];
  expect(maskCredentials(rows.map(typed).join('\n\n~\n'))).toBe(rows.map(masked).join('\n\n~\n'));
});

test('secretlint finds secrets in the table, and none once it is masked', async () => {
  const findings = async (rows: string[]) => {
    const source = { content: rows.join('\n'), filePath: 'notes.txt', contentType: 'text' } as const;
    const config = { rules: [{ id: creator.meta.id, rule: creator }] };
    const { messages } = await lintSource({ source, options: { config } });
    return messages.map(({ range }) => source.content.slice(...range));
  };
  expect((await findings(marked.map(typed))).length).toBeGreaterThan(30);
  // It takes a URL's mask for its password.
  const left = await findings(marked.map((row) => maskCredentials(typed(row))));
  expect(left.filter((finding) => !finding.includes(`:${MASK}@`))).toEqual([]);
});

test('masking twice changes nothing, however rows are torn and joined', () => {
  const piece = fc
    .tuple(
      fc.constantFrom(...marked.map(typed), ...ORDINARY),
      fc.nat(12),
      fc.nat(120),
      fc.constantFrom('', ' ', '\n', '"'),
    )
    .map(([row, start, length, joint]) => row.slice(start, start + length) + joint);
  fc.assert(
    fc.property(fc.array(piece, { maxLength: 6 }), (pieces) => {
      const once = maskCredentials(pieces.join(''));
      expect(maskCredentials(once)).toBe(once);
    }),
    { seed: SEED, numRuns: 2000 },
  );
});

test('wherever a long text is cut, what is kept is the start of the whole text masked', () => {
  // A long key shrinks to a mask, which draws the end of what was read into what is kept.
  const long = (length: number) => `ghp_${'a'.repeat(length)}\n`;
  const tail = `\n\n${'and so on '.repeat(1200)}`;
  fc.assert(
    fc.property(fc.constantFrom(...marked), fc.integer({ min: 8050, max: 8200 }), fc.nat(200), (row, length, limit) => {
      const { kept } = splitCut(cleanProse(long(length) + typed(row) + tail, limit));
      expect(kept).toBe(`${MASK}\n${masked(row)}${tail}`.slice(0, kept.length));
    }),
    { seed: SEED, numRuns: 1000 },
  );
});

test('a huge text says how much was cut, and cleaning it again changes nothing', () => {
  const once = cleanProse('-eyJaaaaaaaa'.repeat(350_000), 2000);
  expect(splitCut(once).omitted).toBe(4_198_000);
  expect(cleanProse(once, 2000)).toBe(once);
  const cutAtValue = cleanProse('DB_PASS=Plum7Orchard', 8);
  expect([cutAtValue, cleanProse(cutAtValue, 8)]).toEqual(Array(2).fill('DB_PASS=…[+8 chars]'));
});

test('paths that differ only in a secret stay different', () => {
  const paths = [...KEYS.slice(0, 3).map((key) => `keys/${key}.json`), 'token=a1', 'token=a2'].map(maskPath);
  expect(new Set(paths).size).toBe(5);
  expect(paths[0]).toMatch(/^keys\/\[masked-[0-9a-f]{8}\]\.json$/);
  expect(paths.map(maskPath)).toEqual(paths);
  expect(paths.map(maskCredentials)).toEqual(paths);
  expect(maskPath('src/token.ts')).toBe('src/token.ts');
});
