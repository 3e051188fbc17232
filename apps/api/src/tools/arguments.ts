import { ACTIVITIES, isRecord, parseInput, storable, type Warning } from '@muster/domain';
import { fitLeading, jsonBytes, LEAST_BUDGET } from '@muster/payload';
import { z } from 'zod';

/** Long enough for `name [instanceId]`. */
export const agentRef = z.string().min(1).max(256).overwrite(storable);
export const maxBytes = z.int().min(LEAST_BUDGET).optional();
export const activityList = z.array(z.enum(ACTIVITIES)).optional();
export const scope = z.enum(['direct', 'all']).optional();
export const cursor = z.string().optional();
/** What every tool that pages adds to its own arguments. */
export const pageArguments = { cursor, maxBytes };

/** Warnings share the budget with the answer. This holds the longest one, or about six. */
const WARNING_BYTES = 520;

function fromJsonText(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}

/** Models send `"8000"` for a number, a list as its JSON text or as one bare value, and `null` or `""` for absent. */
function asMeant(schema: z.core.$ZodType, value: unknown): unknown {
  if (schema instanceof z.ZodOptional || schema instanceof z.ZodDefault) {
    return value === null || value === '' || value === undefined ? undefined : asMeant(schema.unwrap(), value);
  }
  if (schema instanceof z.ZodString) return typeof value === 'number' ? String(value) : value;
  const parsed = typeof value === 'string' && !(schema instanceof z.ZodEnum) ? fromJsonText(value) : value;
  if (schema instanceof z.ZodArray)
    return (Array.isArray(parsed) ? parsed : [value]).map((item) => asMeant(schema.element, item));
  if (!(schema instanceof z.ZodObject) || !isRecord(parsed)) return parsed;
  const { shape } = schema;
  return Object.fromEntries(
    Object.entries(parsed).map(([key, field]) => [key, Object.hasOwn(shape, key) ? asMeant(shape[key], field) : field]),
  );
}

export function parseArguments<Input extends z.ZodObject>(
  input: Input,
  sent: unknown,
): { args: z.infer<Input>; warnings: Warning[] } {
  const warnings: Warning[] = [];
  const args = parseInput(input, asMeant(input, sent ?? {}), warnings) as z.infer<Input>;
  return { args, warnings: warnings.slice(0, fitLeading(warnings, WARNING_BYTES, jsonBytes).count) };
}
