import { join } from 'node:path';
import type { Client, Happening, Payload, Session, Tool } from './client.ts';
import { commandsIn, commonPayload, hookEvent, noWorktreeTool, transcribe, understand } from './common-hooks.ts';

function toolFields(tool: Tool): Payload {
  switch (tool.kind) {
    case 'shell':
      return { tool_name: 'run_shell_command', tool_input: { command: tool.command } };
    case 'write':
      return { tool_name: 'write_file', tool_input: { file_path: tool.path, content: tool.content } };
    case 'read':
      return { tool_name: 'read_file', tool_input: { file_path: tool.path } };
    case 'mcp':
      return { tool_name: `mcp__${tool.server}__${tool.name}`, tool_input: tool.input };
    case 'worktree':
      return noWorktreeTool();
  }
}

function payload(session: Session, happening: Happening): Payload | undefined {
  const turn = { prompt_id: session.turnId, timestamp: new Date().toISOString() };
  const event = (name: string, fields: Payload): Payload => hookEvent(session, name, { ...turn, ...fields });
  switch (happening.kind) {
    case 'prompted':
      return event('UserPromptSubmit', { prompt: happening.text, submitted_prompt: happening.text });
    case 'continued':
      return event('UserPromptSubmit', { prompt: happening.text });
    case 'calling':
      return event('PreToolUse', { ...toolFields(happening.tool), tool_use_id: `toolu_${happening.callId}` });
    case 'asking':
      return event('PermissionRequest', toolFields(happening.tool));
    case 'called': {
      const { tool, callId, outcome } = happening;
      const call = { ...toolFields(tool), tool_use_id: `toolu_${callId}` };
      const shown = outcome.output.trim();
      const labelled = `Error: (none)\nExit Code: ${outcome.code}\nSignal: (none)\nProcess Group PGID: (none)`;
      const report = tool.kind === 'shell' ? `Command: ${tool.command}\nOutput: ${shown}\n${labelled}` : shown;
      if (outcome.code !== 0) return event('PostToolUseFailure', { ...call, error: report, is_interrupt: false });
      return event('PostToolUse', { ...call, tool_response: { llmContent: report, returnDisplay: shown } });
    }
    case 'requested': {
      const { model, input, cached, output } = happening;
      const uiEvent = {
        'event.name': 'qwen-code.api_response',
        model,
        input_token_count: input,
        cached_content_token_count: cached,
        output_token_count: output,
        total_token_count: input + output,
      };
      return transcribe(session.transcript, { type: 'system', systemPayload: { uiEvent } });
    }
    case 'idled':
      return event('Notification', { notification_type: 'idle_prompt', message: 'Waiting for input' });
    default:
      return commonPayload(session, happening, turn);
  }
}

export const qwen: Client = {
  name: 'qwen',
  entersWorktrees: false,
  asksFirst: true,
  hookCommands: (home, sent) => commandsIn(join(home, '.qwen', 'settings.json'), sent),
  payload,
  understand: (reply, sent) => ({
    ...understand(reply),
    halts: false,
    ...(sent.hook_event_name === 'PreToolUse' && { context: undefined }),
  }),
};
