import { TOOLS } from '@muster/api/tools';
import { expect, test } from 'vitest';
import { z } from 'zod';

type Schema = z.core.JSONSchema.JSONSchema;

const EFFECTS = {
  reads: 'This tool changes nothing.',
  reports: 'This tool writes to the log, but only about its caller.',
  orders: 'This tool writes to the log.',
  ends: 'This tool stops or closes something.',
};

function typeOf(schema: Schema): string {
  if (schema.enum) return schema.enum.map((value) => `\`${value}\``).join(', ');
  if (schema.type === 'array') return `list of ${typeOf(schema.items as Schema)}`;
  if (schema.properties)
    return `\`{${Object.keys(schema.properties)
      .map((key) => (schema.required?.includes(key) ? key : `${key}?`))
      .join(', ')}}\``;
  if (schema.type !== 'integer') return String(schema.type);
  const least = schema.minimum ?? Number(schema.exclusiveMinimum) + 1;
  return schema.maximum === Number.MAX_SAFE_INTEGER
    ? `integer, from ${least}`
    : `integer, ${least} to ${schema.maximum}`;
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
    `${description}\n\n${EFFECTS[effect]}`,
    '',
    '| Argument | Takes | Notes |',
    '|---|---|---|',
    ...rows,
    '',
  ].join('\n');
}

/** The tool list leaves these undescribed, because a Lead pays for its every byte. */
const SHARED = {
  instanceId: 'The id or the name of an agent. A tool that only reads also accepts part of a name.',
  runId: 'The id of one run, as `delegate_goal` or a status gave it.',
  maxBytes: 'The most bytes that the reply may take. See [the budget](status.md#the-budget).',
  cursor: 'The `nextCursor` of the previous reply. It asks for the next page.',
  activity: 'Only agents with one of these [activities](status.md#activity) are shown.',
  scope: 'By default only direct reports are covered. `all` adds everyone below them.',
  maxMessages: 'How many messages to show of each agent, besides its newest answer.',
  maxCharsPerMessage: 'A longer message is cut to this many characters.',
  maxCharsPerAgent: "The most characters to show of one agent's messages together.",
  maxTotalChars: "The most characters to show of all agents' messages together.",
};

const INTRODUCTION = `# The Lead's tools

<!-- Generated from the tool registry: npx vitest run tool-reference --update -->

This page lists every tool that a Lead can call, with its arguments. [Leading a team](lead.md) explains how to use the
tools together, and [Reading a status](status.md) explains what the fields of a status mean. A running server publishes
the schema of each tool's reply in \`/openapi.json\`, as a component named after the tool.

Models do not always send arguments in the declared form, so the tools are lenient. You may send a number or a list as
text, a single value in place of a list, and \`null\` for an argument that you leave out.

An argument with one of these names means the same in every tool that has it:

| Argument | Meaning |
|---|---|
${Object.entries(SHARED)
  .map(([name, meaning]) => `| \`${name}\` | ${meaning} |`)
  .join('\n')}
`;

test('the tool reference is the registry', async () => {
  const reference = [INTRODUCTION, ...TOOLS.map(section)].join('\n');
  expect(reference).not.toMatch(/undefined|NaN/);
  await expect(reference).toMatchFileSnapshot('../../../../docs/tools.md');
});
