import { text } from 'node:stream/consumers';
import { locateServer } from '@muster/pilot';
import type { Command } from 'commander';
import { callTool } from '../api-client/call-tool.ts';
import { withExample } from '../terminal/example.ts';
import { printable, printableJson } from '../terminal/printable.ts';

function parseArguments(json: string, command: Command): object {
  const remedy = `Give one JSON object in single quotes, such as '{"instanceId":"shop"}'.`;
  let args: unknown;
  try {
    args = JSON.parse(json.trim() || '{}');
  } catch (error) {
    command.error(`error: the arguments are not JSON (${printable((error as Error).message)}). ${remedy}`);
  }
  if (typeof args === 'object' && args !== null && !Array.isArray(args)) return args;
  command.error(`error: the arguments are not an object. ${remedy}`);
}

export function addToolCommand(program: Command): void {
  withExample(
    program.command('tool'),
    'muster tool list_subordinates',
    `muster tool subordinate_status '{"instanceId":"shop"}'`,
  )
    .description("call one of the Lead's tools and print what the Lead would read")
    .argument('<name>', 'the tool')
    .argument('[json]', 'its arguments as a JSON object, or - to read them from stdin', '{}')
    .action(async (name: string, json: string, _options: object, command: Command): Promise<void> => {
      const args = parseArguments(json === '-' ? await text(process.stdin) : json, command);
      const { success, content } = await callTool(locateServer('lead'), name, args);
      console.log(printableJson(content));
      if (!success) process.exitCode = 1;
    });
}
