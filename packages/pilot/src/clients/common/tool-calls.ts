import { resolve } from 'node:path';
import { shorten } from '@muster/domain';
import type { ToolCall } from '../../evidence/calls/tool-call.ts';
import { quoteForShell } from '../../evidence/shell/arguments.ts';
import { asRecord, asRecords, asText } from '../../system/loose-json.ts';

type Input = Record<string, unknown>;

/** What a client's names for its tools mean. */
export interface ToolNames {
  shells: string[];
  readers: string[];
  /** An MCP tool's own name; nothing for any other tool. */
  mcpTool(name: string): string | undefined;
  /** What the call asks the person, if it is a question. */
  question(name: string, input: Input): string | undefined;
  files(name: string, input: Input): string[];
}

/** A call as its client names it. */
export interface NamedCall {
  id?: string;
  name: string;
  input: Input;
}

const TAIL_CHARS = 1000;
const ORDINARY_DEPTH = 4;
const MAX_REREADS = 20_000;

export function readCall(names: ToolNames, { id, name, input }: NamedCall, cwd: string): ToolCall {
  const tool = names.mcpTool(name);
  return {
    id,
    name,
    cwd: resolve(
      cwd,
      asText(input.cwd ?? input.workdir ?? input.directory ?? input.dir_path ?? input.working_directory) ?? '.',
    ),
    command: tool || names.shells.includes(name) ? commandIn(input) : undefined,
    files: names.files(name, input),
    readsOnly: names.readers.includes(name),
    question: names.question(name, input),
    ...((input.run_in_background || input.is_background || input.mode === 'async' || /^monitor$/i.test(name)) && {
      runsOn: true,
    }),
    mcp: tool ? { tool, input } : undefined,
  };
}

/** Reads `mcp__server__tool`. */
export const prefixedMcpTool = (name: string): string | undefined => /^mcp__.+__(.+)$/.exec(name)?.[1];

/** Reads `server_tool`. Only the names of Muster's own servers are known to hold an underscore. */
export const joinedMcpTool = (name: string): string | undefined => /^(?:muster_pilot|[^_]+)_(.+)$/.exec(name)?.[1];

export const questionsIn = (input: Input): string =>
  asRecords(input.questions)
    .flatMap(({ question }) => asText(question) ?? [])
    .join(' ');

export const fileIn = (input: Input): string[] => [asText(input.file_path ?? input.notebook_path) ?? []].flat();

export const filesInPatch = (patch: unknown): string[] =>
  [...String(patch).matchAll(/^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+)$/gm)].map(([, path = '']) => path);

/** The end of a result, where a client says how the command exited. */
export const tailOf = (text: unknown): string => (typeof text === 'string' ? text.slice(-TAIL_CHARS) : '');

/** The text of a tool's response, be it a shell's streams, MCP's content blocks or a plain string. */
export function outputOf(response: unknown, error?: string): string {
  const { stdout, stderr, content = response } = asRecord(response);
  const blocks = Array.isArray(content) ? content.map((block) => asRecord(block).text) : [content];
  return [error, stdout, stderr, ...blocks].filter(asText).join('\n');
}

function commandIn({ cmd, command = cmd, args }: Input): string | undefined {
  const words = (list: unknown): string[] => (Array.isArray(list) ? list.map(String).map(quoteForShell) : []);
  return asText(withinParseBudget([asText(command) ?? words(command), words(args)].flat().join(' ')));
}

/** The shell parser reads a character once for each substitution around it, which would let deep nesting stall a hook. */
function withinParseBudget(command: string): string {
  let [depth, rereads, last] = [0, 0, 0];
  for (const { 0: bracket, index } of command.matchAll(/[$<>]\(|\$\{|[)}]|$/g)) {
    rereads += Math.max(0, depth - ORDINARY_DEPTH) * (index - last);
    if (rereads > MAX_REREADS) return shorten(command, last);
    depth = Math.max(0, depth + (bracket.length === 2 ? 1 : -1));
    last = index;
  }
  return command;
}
