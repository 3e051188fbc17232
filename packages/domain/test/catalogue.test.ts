import { expect, test } from 'vitest';
import { z } from 'zod';
import { CATALOGUE, EVENT_TYPES, identifier, timestamp } from '../src/index.ts';

/** The paths of the fields that a redaction would make unreadable, or would cut loose from other events. */
function fragilePaths(schema, path = ''): string[] {
  if (schema instanceof z.ZodOptional || schema instanceof z.ZodArray) return fragilePaths(schema.unwrap(), path);
  if (schema instanceof z.ZodObject)
    return Object.entries(schema.shape).flatMap(([key, field]) => fragilePaths(field, path ? `${path}.${key}` : key));
  return schema instanceof z.ZodEnum || schema === identifier || schema === timestamp ? [path] : [];
}

test('each type is defined once', () => {
  expect(new Set(EVENT_TYPES).size).toBe(EVENT_TYPES.length);
});

test.each(CATALOGUE)('$type keeps its ids, times and set words from redaction', ({ data, stored, neverErase }) => {
  expect(['runId', ...neverErase]).toEqual(expect.arrayContaining(fragilePaths(stored?.data ?? data)));
});
