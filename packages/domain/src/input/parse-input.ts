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

/** What `tidy` asks of a schema, worked out once: zod's `instanceof` is slow. */
interface Layout {
  nullMeansAbsent: boolean;
  element?: Layout;
  fields?: Map<string, Layout>;
}

const layouts = new WeakMap<z.core.$ZodType, Layout>();

function layoutOf(schema: z.core.$ZodType): Layout {
  const known = layouts.get(schema);
  if (known) return known;
  const inner = schema instanceof z.ZodOptional ? schema.unwrap() : schema;
  const { element, fields } = inner === schema ? partsOf(schema) : layoutOf(inner);
  const layout = { nullMeansAbsent: inner !== schema && !(inner instanceof z.ZodNullable), element, fields };
  layouts.set(schema, layout);
  return layout;
}

function partsOf(schema: z.core.$ZodType): Partial<Layout> {
  if (schema instanceof z.ZodNullable) return layoutOf(schema.unwrap());
  if (schema instanceof z.ZodArray) return { element: layoutOf(schema.element) };
  if (!(schema instanceof z.ZodObject)) return {};
  return { fields: new Map(Object.entries(schema.shape).map(([key, field]) => [key, layoutOf(field)])) };
}

/** Drops, in place, the nulls that mean "absent", and names the fields that the schema does not know. */
function tidy({ element, fields }: Layout, value: unknown, path: string, warnings: Warning[]): void {
  if (element && Array.isArray(value)) for (const item of value) tidy(element, item, `${path}[]`, warnings);
  if (!fields || !isRecord(value)) return;
  for (const key in value) {
    const field = fields.get(key);
    if (!field) warnOfUnknown(within(path, key), warnings);
    else if (value[key] === null && field.nullMeansAbsent) value[key] = undefined;
    else if (field.element ?? field.fields) tidy(field, value[key], within(path, key), warnings);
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
  tidy(layoutOf(schema), input, path, warnings);
  const parsed = schema.safeParse(input, { error: explain });
  if (parsed.success) return parsed.data;
  const [issue] = parsed.error.issues;
  const field = z.core.toDotPath([...(path ? path.split('.') : []), ...(issue?.path ?? [])]) || 'The body';
  throw new Refusal('invalid_field', `${field} ${issue?.message}.`, { field });
}
