/** A call of an MCP tool, by the tool's own name, whatever the user called its server. */
export interface McpCall {
  tool: string;
  input: Record<string, unknown>;
}

/** A tool call of any client, in Muster's words. */
export interface ToolCall {
  /** Absent where the client gives none, as in a permission request. */
  id?: string;
  /** The client's name for the tool. It is shown to the Lead, and decides nothing. */
  name: string;
  /** The folder that the call starts in. */
  cwd: string;
  /** The line that it gives a shell: the client's own, or an MCP tool's. */
  command?: string;
  /** The files that its input names. */
  files: string[];
  /** The tool is known to change no file. */
  readsOnly: boolean;
  /** What it asks the person, who must answer before the turn goes on. */
  question?: string;
  /** It returns at once, and its command runs on. */
  runsOn?: boolean;
  mcp?: McpCall;
}

/** How a call went, as far as its client says. */
export interface CallEnding {
  /** The tool reported success. That says nothing of a command that it ran. */
  succeeded?: boolean;
  /** Left out unless the command is known to have run to its end. */
  exitCode?: number;
  output?: string;
  /** Of all that the call was given and gave back. */
  digest?: string;
}

export const LEAD_READING_TOOLS = [
  'list_subordinates',
  'subordinate_status',
  'subordinate_history',
  'check_delegation',
  'work_status',
  'team_digest',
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
  'reassign_work',
  'set_direction',
];
export const PILOT_TOOLS = ['report_work', 'ask_lead'];
const LEAD_TOOLS = [...LEAD_READING_TOOLS, ...LEAD_ORDERING_TOOLS];

export const isLeadTool = ({ mcp }: ToolCall): boolean => LEAD_TOOLS.includes(mcp?.tool ?? '');
export const mayChangeTree = (call: ToolCall): boolean => !call.readsOnly && !isLeadTool(call);

/** A command that a Pilot reports by its text alone. */
export const shellCall = (command: string, cwd: string): ToolCall => ({
  name: 'shell',
  cwd,
  command,
  files: [],
  readsOnly: false,
});

/** A line for the Lead: the command, else the tool and the files that it names. Never the contents of either. */
export const describeCall = ({ command, name, files }: ToolCall): string => command ?? [name, ...files].join(' ');

/** What can happen to a call. */
export type CallSignal =
  | { kind: 'call.starting'; call: ToolCall }
  | { kind: 'call.finished'; call: ToolCall; ending: CallEnding }
  /** The client would not run it. `byHook`: a hook told it so, which may have been Muster's. */
  | { kind: 'call.refused'; call: ToolCall; byHook: boolean };
