import { resolve } from 'node:path';
import { shorten } from '@muster/domain';
import { codexExitCode } from '../../clients/codex/transcript.ts';
import { asRecord, asText, type Hook, type ToolCall } from '../../clients/common/hook-payload.ts';

export const LEAD_READING_TOOLS = [
  'list_subordinates',
  'subordinate_status',
  'subordinate_history',
  'check_delegation',
  'orchestration_read_agent',
  'orchestration_read_run_outputs',
  'orchestration_wait_agents',
];
export const LEAD_ORDERING_TOOLS = [
  'delegate_goal',
  'orchestration_send_prompt',
  'stop_work',
  'acknowledge_acts',
  'orchestration_close_agent',
];
const LEAD_TOOLS = [...LEAD_READING_TOOLS, ...LEAD_ORDERING_TOOLS];
const READ_ONLY_TOOLS = ['Read', 'Grep', 'Glob', 'WebFetch', 'WebSearch', 'ToolSearch', 'TodoWrite', 'update_plan'];
const QUESTION_TOOLS = ['AskUserQuestion', 'ExitPlanMode', 'request_user_input'];

const ORDINARY_DEPTH = 4;
const MAX_REREADS = 20_000;

/** An MCP tool's own name, whatever the user called its server. */
export const mcpName = ({ name }: ToolCall): string | undefined => /^mcp__.+__(.+)$/.exec(name)?.[1];

export const isLeadTool = (tool: ToolCall): boolean => LEAD_TOOLS.includes(mcpName(tool) ?? '');
export const isQuestion = (tool: ToolCall): boolean => QUESTION_TOOLS.includes(tool.name);
export const mayChangeTree = (tool: ToolCall): boolean => !READ_ONLY_TOOLS.includes(tool.name) && !isLeadTool(tool);

export const quoteForShell = (word: string): string =>
  /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", String.raw`'\''`)}'`;

/** The command of the client's own shell, or of an MCP tool that takes one. */
export function shellCommandOf(tool: ToolCall): string | undefined {
  if (tool.name !== 'Bash' && tool.name !== 'PowerShell' && !mcpName(tool)) return undefined;
  const { command = tool.input.cmd, args } = tool.input;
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

export function folderOf({ input }: ToolCall, cwd: string): string {
  return resolve(cwd, asText(input.cwd ?? input.workdir ?? input.directory ?? input.working_directory) ?? '.');
}

/** A line for the Lead: the command, else the tool and the files that it names. Never the contents of either. */
export function describeCall(tool: ToolCall): string {
  const patch = tool.name === 'apply_patch' ? String(tool.input.command) : '';
  const patched = [...patch.matchAll(/^\*\*\* (?:Add|Update|Delete) File: (.+)$/gm)].map(([, path]) => path);
  const file = asText(tool.input.file_path ?? tool.input.notebook_path) ?? [];
  return shellCommandOf(tool) ?? [tool.name, file, patched].flat().join(' ');
}

export function questionOf({ name, input }: ToolCall): string {
  const questions = Array.isArray(input.questions) ? input.questions.map((entry) => asRecord(entry).question) : [];
  return questions.filter(asText).join(' ') || (name === 'ExitPlanMode' ? 'Approve the plan?' : name);
}

/** Undefined unless the client really knows: an MCP tool's success says nothing of the command that it ran. */
export function exitCodeOf(hook: Hook, tool: ToolCall): number | undefined {
  if (mcpName(tool)) return undefined;
  if (hook.client === 'codex') return tool.id ? codexExitCode(hook.transcript, tool.id) : undefined;
  if (hook.event === 'PostToolUseFailure') return Number(/^Exit code (\d+)/.exec(hook.error ?? '')?.[1]) || undefined;
  const { interrupted, backgroundTaskId, returnCodeInterpretation } = asRecord(tool.response);
  return interrupted || backgroundTaskId || returnCodeInterpretation || tool.input.run_in_background ? undefined : 0;
}

export function outputOf(hook: Hook, { response }: ToolCall): string {
  const { stdout, stderr, content = response } = asRecord(response);
  const blocks = Array.isArray(content) ? content.map((block) => asRecord(block).text) : [content];
  return [hook.error, stdout, stderr, ...blocks].filter(asText).join('\n');
}
