import { z } from 'zod';
import { Refusal, type Warning } from '../refusal.ts';
import { cleanProse } from '../text/clean.ts';

const MOST_WARNINGS = 10;

export const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

/** A caller's own words, made fit to repeat in an error. */
export const quoted = (text: string): string => JSON.stringify(cleanProse(text, 60));

const within = (path: string, key: string): string => (path ? `${path}.${key}` : key);

function warnOfUnknown(field: string, warnings: Warning[]): void {
  if (warnings.length >= MOST_WARNINGS) return;
  const message = `${quoted(field)} is not a known field and was dropped.`;
  if (!warnings.some((warning) => warning.message === message)) warnings.push({ code: 'unknown_field', message });
}

/** Drops, in place, the nulls that mean "absent", and names the fields that the schema does not know. */
function tidy(schema: z.core.$ZodType, value: unknown, path: string, warnings: Warning[]): void {
  if (typeof value !== 'object' || value === null) return;
  if (schema instanceof z.ZodOptional) tidy(schema.unwrap(), value, path, warnings);
  else if (Array.isArray(value)) {
    if (schema instanceof z.ZodArray) for (const item of value) tidy(schema.element, item, `${path}[]`, warnings);
  } else if (schema instanceof z.ZodObject) {
    const record = value as Record<string, unknown>;
    for (const key in record) {
      const field = Object.hasOwn(schema.shape, key) ? schema.shape[key] : undefined;
      if (!field) warnOfUnknown(within(path, key), warnings);
      else if (record[key] !== null)
        typeof record[key] === 'object' && tidy(field, record[key], within(path, key), warnings);
      else if (field instanceof z.ZodOptional && !(field.unwrap() instanceof z.ZodNullable)) record[key] = undefined;
    }
  }
}

function explain(issue: z.core.$ZodRawIssue): string | undefined {
  const missing = issue.input === undefined;
  switch (issue.code) {
    case 'invalid_type': {
      const wanted = issue.expected === 'int' ? 'a whole number' : `a JSON ${issue.expected}`;
      return `${missing ? 'is missing' : 'has the wrong type'}; send ${wanted}`;
    }
    case 'invalid_value':
      return `${missing ? 'is missing' : 'is not a known value'}; send one of ${issue.values.join(', ')}`;
    case 'too_small':
      return issue.origin === 'number' ? `is too small; send at least ${issue.minimum}` : 'is empty; send a value';
    case 'too_big':
      return `is too large; send at most ${issue.maximum}${issue.origin === 'string' ? ' characters' : ''}`;
    default:
      return undefined;
  }
}

/** Validates what a caller sent. `path` is where the value stood in the request. */
export function parseInput<Value>(schema: z.ZodType<Value>, input: unknown, warnings: Warning[], path = ''): Value {
  tidy(schema, input, path, warnings);
  const parsed = schema.safeParse(input, { error: explain });
  if (parsed.success) return parsed.data;
  const [issue] = parsed.error.issues;
  const field = z.core.toDotPath([...(path ? path.split('.') : []), ...(issue?.path ?? [])]) || 'The body';
  throw new Refusal('invalid_field', `${field} ${issue?.message}.`, { field });
}
