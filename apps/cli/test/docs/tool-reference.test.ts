import { TOOLS } from '@muster/api/tools';
import { expect, test } from 'vitest';
import { z } from 'zod';

type Schema = z.core.JSONSchema.JSONSchema;

const EFFECTS = { reads: 'Read-only.', orders: 'Writes to the log.', ends: 'Stops or closes something.' };

function typeOf(schema: Schema): string {
  if (schema.enum) return schema.enum.map((value) => `\`${value}\``).join(', ');
  if (schema.type === 'array') return `list of ${typeOf(schema.items as Schema)}`;
  if (schema.properties)
    return `\`{${Object.keys(schema.properties)
      .map((key) => (schema.required?.includes(key) ? key : `${key}?`))
      .join(', ')}}\``;
  if (schema.type !== 'integer') return String(schema.type);
  return schema.maximum === Number.MAX_SAFE_INTEGER
    ? `integer, from ${schema.minimum}`
    : `integer, ${schema.minimum} to ${schema.maximum}`;
}

function section({ name, description, effect, input }: (typeof TOOLS)[number]): string {
  const { properties = {}, required = [] } = z.toJSONSchema(input, { io: 'input' });
  const rows = Object.entries(properties as Record<string, Schema>).map(([key, schema]) => {
    const notes = [
      required.includes(key) && 'Required',
      schema.description,
      schema.default !== undefined && `Default: ${schema.default}`,
    ];
    return `| \`${key}\` | ${typeOf(schema)} | ${notes.filter(Boolean).join('. ')} |`;
  });
  return [
    `## ${name}`,
    '',
    `${description} ${EFFECTS[effect]}`,
    '',
    '| Argument | Takes | Notes |',
    '|---|---|---|',
    ...rows,
    '',
  ].join('\n');
}

const INTRODUCTION = `# The Lead's tools

<!-- Generated from the tool registry: npx vitest run tool-reference --update -->

[Leading a team](lead.md) says how to use them together, and [Reading a status](status.md) what their fields mean.
Numbers and lists may be sent as text, a list as one bare value, and \`null\` for an argument that is absent. \`maxBytes\`
is the reply's budget, and \`cursor\` an earlier reply's \`nextCursor\`.
`;

test('the tool reference is the registry', async () => {
  await expect([INTRODUCTION, ...TOOLS.map(section)].join('\n')).toMatchFileSnapshot('../../../../docs/tools.md');
});
