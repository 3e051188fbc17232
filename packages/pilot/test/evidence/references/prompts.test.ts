import { expect, test } from 'vitest';
import { readPrompt } from '../../../src/evidence/references/prompt.ts';
import { PROMPTS, UNSEEN_PROMPTS } from './prompt-table.ts';

const here = { name: 'shop', githubRepo: 'acme/shop' };
const keysIn = (prompt: string) => {
  const { asked, mentions } = readPrompt(prompt, here);
  return { asked: asked.map(({ key }) => key), mentions: mentions.map(({ key }) => key) };
};

test('at most 1% of prompts claim a wrong item, and at least 90% of requests claim theirs', () => {
  const rows = [...PROMPTS, ...UNSEEN_PROMPTS].map((row) => ({ ...row, read: keysIn(row.prompt).asked }));
  const wrong = rows.filter(({ asked, read }) => read.some((key) => !asked.includes(key)));
  const requests = rows.filter(({ asked }) => asked.length > 0);
  const missed = requests.filter(({ asked, read }) => String(read) !== String(asked));
  expect(rows.length).toBeGreaterThan(200);
  expect(wrong.length / rows.length, JSON.stringify(wrong)).toBeLessThanOrEqual(0.01);
  expect(missed.length / requests.length, JSON.stringify(missed)).toBeLessThanOrEqual(0.1);
});

test.each([
  ['[Image #1] still too thick', [], []],
  ['Go with option #2', [], []],
  ['make the border #333', [], []],
  ['Add a test, in the same style as we did for #17', [], ['#17']],
  ['Now fix #43', ['#43'], []],
  ['Fix #43 like #17. #43 is urgent', ['#43'], ['#17']],
  ['Fix #12, #15 can wait', ['#12'], ['#15']],
  ['What is ENG-7 about?', [], ['ENG-7']],
  ['Log in with DB_PASS=ABC-123', [], []],
])('%s', (prompt, asked, mentions) => {
  expect(keysIn(prompt)).toEqual({ asked, mentions });
});

test('a link is kept with its item', () => {
  const url = 'https://linear.app/acme/issue/ENG-55';
  expect(readPrompt(`Fix ${url}/login-loops`).asked).toEqual([{ key: 'ENG-55', url }]);
});

test('a request is found before or after a huge paste', () => {
  const paste = 'worker #3 restarted\n'.repeat(200_000);
  expect([`Fix #43\n${paste}`, `${paste}Fix #43`].map((prompt) => keysIn(prompt).asked)).toEqual([['#43'], ['#43']]);
});
