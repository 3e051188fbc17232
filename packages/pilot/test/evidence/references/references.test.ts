import { expect, test } from 'vitest';
import { referenceInBranch } from '../../../src/evidence/references/branch.ts';
import { referenceInCommand } from '../../../src/evidence/references/command.ts';
import { readPrompt } from '../../../src/evidence/references/prompt.ts';

const here = { name: 'shop', githubRepo: 'acme/shop' };

test.each([
  ['Fix #42.', ['#42']],
  ['Fix #12, #15 and #20', ['#12', '#15', '#20']],
  ['#12/#15', ['#12', '#15']],
  ['(#7) and #7 again', ['#7']],
  ['fix issue#42', ['#42']],
  ['#42を直して', ['#42']],
  ['Take https://github.com/Acme/Shop/issues/43#issuecomment-9', ['#43']],
  ['https://github.com/acme/shop/issues/43 is #43', ['#43']],
  ['https://github.com/acme/docs/issues/5', ['acme/docs#5']],
  ['https://gitlab.example.com/group/acme/docs/-/issues/5', ['acme/docs#5']],
  ['acme/docs#5 and acme/shop#6', ['acme/docs#5', '#6']],
  ['Do ENG-7, please', ['ENG-7']],
  ['https://acme.atlassian.net/browse/OPS2-118', ['OPS2-118']],
  ['Make it #333333 or #1a2b3c, not #012', []],
  ['color: #333;', []],
  ['Use UTF-8, SHA-256, ISO-8601 and GPT-5', []],
  ['Read WINDOWS-1252, sign with ED-25519 or RS-256 on ARM-64, by Q3-2026; see ADR-12', []],
  ['Upgrade to v1.2.3, NODE-20.1, for CVE-2024-1234', []],
  ['&#123; https://example.com/page#12', []],
  ['Why?\n```\n#1 main at cart.c\n#2 start\n```', []],
  ['# 1 Heading', []],
])('a prompt: %s', (prompt, keys) => {
  const { asked, mentions } = readPrompt(prompt, here);
  expect([...asked, ...mentions].map(({ key }) => key)).toEqual(keys);
});

test.each([
  ['fix/218-header', '#218'],
  ['fix-42', '#42'],
  ['12-cart-total', '#12'],
  ['ana/issue_9', '#9'],
  ['GH-31', '#31'],
  ...['sprint/14', 'backport/16', 'pr/123', 'ana/phase/2-cart'].map((branch) => [branch, undefined]),
  ['feature/ENG-7-login', 'ENG-7'],
  ...['vk/7305-tidy-footer', 'vk/a3f9-tidy-footer', 'claude/48213', 'ana/ops-123-login', 'eng-1.2'].map((branch) => [
    branch,
    undefined,
  ]),
  ['username/eng-123-login', 'ENG-123'],
  ['fix-eng-9', 'ENG-9'],
  ...['main', 'release/2', 'v2', '1.2.x', '2026-08-11-notes', 'node-20', 'feature/2fa', 'fix/UTF-8', '16-0-stable'].map(
    (branch) => [branch, undefined],
  ),
])('a branch: %s', (branch, key) => {
  expect(referenceInBranch(branch, ['ENG'])).toBe(key);
});

test.each([
  ['gh issue develop 12 --checkout', '#12'],
  ['gh issue develop --base 2 -R acme/docs 12', 'acme/docs#12'],
  ['gh issue develop https://github.com/acme/shop/issues/12', '#12'],
  ['gh issue edit 12 --add-assignee @me', '#12'],
  ['gh issue develop --list 12', undefined],
  ['gh issue view 12', undefined],
  ['gh issue edit 12 13 --add-assignee @me', undefined],
  ['echo issue develop 12', undefined],
])('a command: %s', (command, key) => {
  expect(referenceInCommand(command.split(' '), here)?.key).toBe(key);
});
