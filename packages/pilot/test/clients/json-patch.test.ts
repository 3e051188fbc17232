import fc from 'fast-check';
import { expect, test } from 'vitest';
import { patchJson } from '../../src/clients/common/json-patch.ts';
import { parseCommentedSettings } from '../../src/clients/common/json-settings.ts';

const read = (text) => parseCommentedSettings('settings.json', text);

test.each([
  ['one line, with no final newline', '{"model":"o","allow":["Read"]}'],
  ['a list on one line', '{\n    "allow": ["Read", "Grep"],\n    "model": "o"\n}\n'],
  ['tabs and CRLF', '{\r\n\t"allow": [\r\n\t\t"Read"\r\n\t]\r\n}\r\n\r\n'],
  ['an empty list', '{\n  "allow": []\n}'],
  ['a spaced empty list', '{ "allow": [ ] }'],
  ['comments', '// Mine\n{\n  /* a, b */ "allow": [\n    "Read" // safe, I think\n  ] // ends\n  // "model": "o"\n}\n'],
  ['a list of comments alone', '{\n  "allow": [\n    // "Read"\n  ]\n}\n'],
  ['trailing commas', '{\n  "allow": [\n    "Read",\n  ],\n}\n'],
  ['a key given twice', '{\n  "allow": ["Old"],\n  "allow": ["Read"]\n}\n'],
])('adding to settings with %s, and removing again, gives the same bytes', (_, text) => {
  const before = read(text);
  const after = { ...before, allow: [...before.allow, 'a', 'b'], hooks: { Stop: [{ command: 'x // "y"' }] } };
  const added = patchJson(text, before, after);
  expect(read(added)).toEqual(after);
  expect(patchJson(added, after, before)).toBe(text);
});

test('a new member is laid out as its neighbours are, and a comment stays with its own line', () => {
  const text = '{\n\t"a": 1 // one\n}\n';
  expect(patchJson(text, { a: 1 }, { a: 1, b: [2] })).toBe('{\n\t"a": 1, // one\n\t"b": [\n\t\t2\n\t]\n}\n');
});

test('removing a member never moves its neighbour into a comment', () => {
  expect(read(patchJson('{ // mine\n "a": 1, "b": 2 }', { a: 1, b: 2 }, { b: 2 }))).toEqual({ b: 2 });
});

test('any settings can be changed into any others', () => {
  const key = fc.constantFrom('a', 'b', 'c');
  const { table } = fc.letrec((tie) => ({
    table: fc.dictionary(key, tie('value'), { noNullPrototype: true }),
    value: fc.oneof(
      { maxDepth: 3 },
      fc.constantFrom(1, null, '//,'),
      fc.array(tie('value'), { maxLength: 3 }),
      tie('table'),
    ),
  }));
  const property = fc.property(table, table, fc.constantFrom(0, 2), (before, after, indent) => {
    const text = JSON.stringify(before, null, indent).replaceAll('\n', ' // note\n');
    expect(read(patchJson(text, before, after))).toEqual(after);
  });
  fc.assert(property, { seed: 1, numRuns: 150 });
});
