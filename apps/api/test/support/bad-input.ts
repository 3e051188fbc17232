import fc from 'fast-check';

const EDGES = [
  ...[
    '',
    ' ',
    '\0',
    'a\0b',
    '\ud800',
    '\udc00\ud800',
    '\ufeff',
    '\r\n',
    '\x1f',
    '\u2028',
    '💥'.repeat(128),
    'x'.repeat(5000),
  ],
  ...['%', '_', '\\', '\\u0000', "'", '"', '{a,b}', 'NULL', '$1', '$&', '[', '(', '.', '..', '…[+5 chars]', 'a [b]'],
  ...[
    '__proto__',
    'constructor',
    'toString',
    'null',
    '[]',
    '{}',
    '[[]]',
    '-1',
    '1.5',
    '1e400',
    '9007199254740993',
    '2147483648',
  ],
  ...['0000-01-01T00:00:00Z', '0001-01-01T00:00:00+23:59', '9999-12-31T23:59:59-23:59', '2026-02-30T00:00:00Z'],
  ...['1969-12-31T23:59:59Z', '2016-12-31T23:59:60Z', '2026-01-01T00:00:00'],
];
const TIMES = EDGES.filter((text) => /^\d{4}-/.test(text));
const NUMBERS = [0, 1, 2, 5, -1, 0.5, 1e-320, 100, 4000, 2 ** 31, 2 ** 32, Number.MAX_SAFE_INTEGER, 1e19, 1e308];

export const edgyText = fc.oneof(fc.constantFrom(...EDGES), fc.string({ unit: 'binary', maxLength: 12 }));

export const anything = fc.oneof(
  edgyText,
  fc.constantFrom(...NUMBERS),
  fc.jsonValue({ maxDepth: 2 }),
  fc.dictionary(edgyText, edgyText, { maxKeys: 2 }),
);

/** Text in the shape of a page cursor, which random text would never reach the inside of. */
export const cursorLike = fc.stringMatching(/^[as]\w{0,6}\.([0-9a-z]{1,10}-[0-9a-z]{1,10}_){0,18}$/);

/** Values that let a call get past its lookups. */
function knownFor(field: string) {
  if (/^(instanceIds?|supervisorId)$/.test(field)) return fc.constantFrom('shop', 'docs', 'lead');
  if (/^(runIds?|continues|key|batch|orderId)$/.test(field)) return fc.constantFrom('r1', 'r2', 'r3');
  if (/^(at|until|since|asOf|\w+At)$/.test(field)) return fc.constantFrom(...TIMES, '2', new Date().toISOString());
  return field === 'cursor' ? cursorLike : edgyText;
}

function fitting(schema, field: string) {
  const choices = schema.anyOf ?? schema.oneOf;
  if (choices) return fc.oneof(...choices.map((choice) => fitting(choice, field)));
  if (schema.enum || 'const' in schema) return fc.constantFrom(...(schema.enum ?? [schema.const]));
  if (schema.properties) {
    const fields = Object.entries(schema.properties).map(([key, inner]) => [key, nearly(inner, key)]);
    return fc.record(Object.fromEntries(fields), { requiredKeys: schema.required ?? [] });
  }
  if (schema.items) return fc.array(nearly(schema.items, field), { maxLength: 3 });
  if (schema.type === 'boolean') return fc.boolean();
  if (schema.type === 'integer' || schema.type === 'number') {
    const { minimum = 0, maximum = Number.MAX_VALUE } = schema;
    const inRange = NUMBERS.filter(
      (each) => each >= minimum && each <= maximum && (schema.type === 'number' || each % 1 === 0),
    );
    return fc.constantFrom(minimum, ...inRange);
  }
  return fc.oneof({ weight: 4, arbitrary: knownFor(field) }, { weight: 1, arbitrary: edgyText });
}

/** Values that mostly fit a JSON schema, at its edges, and now and then do not. */
export function nearly(schema, field = '') {
  return fc.oneof({ weight: 30, arbitrary: fitting(schema, field) }, { weight: 1, arbitrary: anything });
}
