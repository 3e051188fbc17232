import fc from 'fast-check';
import { expect, test } from 'vitest';
import { z } from 'zod';
import { awkwardText, SEED } from '../../domain/test/support/histories.ts';
import { MOST_PAGE_ROWS, Page } from '../src/index.ts';
import { anyBudget, checked, MOMENT } from './support/team.ts';

const item = z.object({ number: z.int(), text: z.string() });
const page = new Page({
  counts: { total: z.int() },
  lists: { long: item, short: item },
  key: z.int(),
  legend: ['long and short are lists.'],
});

type Name = 'long' | 'short';
type Reply = Record<Name, z.infer<typeof item>[]> & { [Key in `${Name}Omitted`]?: number } & {
  total: number;
  nextCursor?: string;
};

function read(texts: Record<Name, string[]>, args: { cursor?: string; repo?: string }, budget: number) {
  const after = page.after(args);
  const list = (name: Name) => ({
    total: texts[name].length,
    rows: texts[name]
      .map((text, number) => ({ key: number, item: { number, text } }))
      .filter(({ key }) => key > (after[name] ?? -1))
      .slice(0, MOST_PAGE_ROWS + 1),
  });
  const lists = { long: list('long'), short: list('short') };
  const content = page.write({ moment: MOMENT, counts: { total: texts.long.length }, lists }, args, budget);
  page.reply.parse(JSON.parse(content));
  return checked<Reply>(content, budget);
}

test('pages keep the budget, put the counts first, count what they omit, and show each item once', () => {
  const anyTexts = (maxLength: number) =>
    fc.array(fc.oneof(fc.constant(''), awkwardText(100)), { maxLength, size: 'max' });
  fc.assert(
    fc.property(fc.record({ long: anyTexts(500), short: anyTexts(5) }), anyBudget, (texts, budget) => {
      const shown: Record<Name, string[]> = { long: [], short: [] };
      let cursor: string | undefined;
      do {
        const reply = read(texts, { cursor }, budget);
        expect([Object.keys(reply)[1], reply.total]).toEqual(['total', texts.long.length]);
        if (cursor === undefined) expect(reply.short.length > 0).toBe(texts.short.length > 0);
        for (const name of ['long', 'short'] as const) {
          expect(reply[name].length + (reply[`${name}Omitted`] ?? 0)).toBe(texts[name].length);
          shown[name].push(...reply[name].map(({ text }) => text));
        }
        cursor = reply.nextCursor;
      } while (cursor);
      expect(shown).toEqual({ ...texts });
    }),
    { seed: SEED, numRuns: 30 },
  );
});

test('a cursor that is garbled, or of other arguments, is refused', () => {
  const texts = { long: Array(300).fill('text'), short: [] };
  const { nextCursor: cursor } = read(texts, { repo: 'shop' }, 4000);
  expect(read(texts, { repo: 'shop', cursor }, 8000).long[0]?.number).toBeGreaterThan(0);
  expect(() => read(texts, { repo: 'docs', cursor }, 4000)).toThrow('same arguments');
  expect(() => read(texts, { repo: 'shop', cursor: 'nonsense' }, 4000)).toThrow('pass nextCursor unchanged');
});

test('an item that no page can hold is a refusal, not an endless run of empty pages', () => {
  expect(() => read({ long: ['x'.repeat(5000)], short: [] }, {}, 4000)).toThrow('raise maxBytes');
});
