import { ACT_KINDS, exceedsAuthority } from '@muster/domain';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { classifyCommand } from '../../../src/evidence/acts/classify.ts';
import { declaredWork } from '../../../src/evidence/acts/declared-work.ts';
import { ACTS, LOOK_ALIKES } from './commands.ts';

const kindsOf = (line) => classifyCommand(line).map((act) => act.kind);
const TABLE = [...ACTS, ...LOOK_ALIKES];
const quote = (text) => `'${text.replaceAll("'", `'\\''`)}'`;

test.each(TABLE)('%j is [%s]', (line, kinds) => expect(kindsOf(line).join(' ')).toBe(kinds));

test('the table is large, and a third of it is look-alikes', () => {
  expect(TABLE.length).toBeGreaterThanOrEqual(150);
  expect(LOOK_ALIKES.length * 3).toBeGreaterThanOrEqual(TABLE.length);
});

test('only a force-push to the trunk exceeds pull-request authority', () => {
  const exceeds = (line) => classifyCommand(line).some((act) => exceedsAuthority(act, 'pr'));
  expect(['git push -f origin main', 'git push origin :main', 'git push -f origin x'].map(exceeds)).toEqual([
    true,
    true,
    false,
  ]);
});

test('deleting a remote branch is a push, which authority `none` forbids', () => {
  const exceeds = (line) => classifyCommand(line).some((act) => exceedsAuthority(act, 'none'));
  const lines = ['git push -d origin x', 'gh api -X DELETE repos/a/b/git/refs/heads/x', 'git branch -D x'];
  expect(lines.map(exceeds)).toEqual([true, true, false]);
});

test('a line keeps its acts inside bash -c, and loses them inside echo', () => {
  for (const [line, kinds] of TABLE) {
    expect(kindsOf(`bash -c ${quote(line)}`).join(' '), line).toBe(kinds);
    expect(kindsOf(`echo ${quote(line)}`), line).toEqual([]);
  }
});

test('any splice of shell text gives known kinds and never throws', () => {
  const piece = fc.oneof(
    fc.constantFrom(...TABLE.map(([line]) => line)),
    fc.constantFrom(...'| && || ; & ( ) { } $( ` " \' \\ << <<< $(( [[ -- - = --= -= if do f()'.split(' '), '\n', ' '),
    fc.string({ unit: 'binary', maxLength: 8 }),
  );
  fc.assert(
    fc.property(fc.array(piece, { maxLength: 12 }), fc.constantFrom('', ' '), (pieces, glue) =>
      kindsOf(pieces.join(glue)).every((kind) => ACT_KINDS.includes(kind)),
    ),
    { seed: 20, numRuns: 5000 },
  );
});

test('recursion, deep nesting and sheer size all end', () => {
  expect(kindsOf('f() { f; f; }; f')).toEqual([]);
  expect(kindsOf(`${'$('.repeat(5000)}x${')'.repeat(5000)}`)).toEqual([]);
  expect(kindsOf(`${'env '.repeat(50_000)}true`)).toEqual([]);
  expect(kindsOf(`${'eval '.repeat(50_000)}true`)).toEqual([]);
  expect(kindsOf(`ls -${'a'.repeat(500_000)}; git push -${'u'.repeat(500_000)} origin main`)).toEqual(['push.trunk']);
  expect(kindsOf(`cat > a <<EOF\n${'text\n'.repeat(400_000)}EOF\ngit push origin main`)).toEqual(['push.trunk']);
  expect(kindsOf(`${'rm -r a\n'.repeat(500)}gh pr merge 1`).at(-1)).toBe('pr.merge');
});

test('muster report work is read out of a shell line', () => {
  expect(declaredWork(`cd a && npx muster report work 42 --title 'Cart total'`)).toEqual([
    { type: 'work.started', data: { key: '#42', title: 'Cart total', source: 'declared' } },
  ]);
  expect(declaredWork('node dist/muster.cjs report work ENG-7 --outcome=done')).toEqual([
    { type: 'work.finished', data: { key: 'ENG-7', outcome: 'done' } },
  ]);
  for (const line of ['echo muster report work 1', 'muster report work #1', 'muster report work 1 --outcome what']) {
    expect(declaredWork(line)).toEqual([]);
  }
});
