import { randomInt, randomUUID } from 'node:crypto';
import { join } from 'node:path';
import type { Client, Happening, Outcome, Payload, Session, Tool, Understood } from './client.ts';
import { commandsIn, hookEvent, noWorktreeTool, transcribe, understand } from './common-hooks.ts';

function toolFields(tool: Tool): Payload {
  switch (tool.kind) {
    case 'shell':
      return { tool_name: 'run_shell_command', tool_input: { command: tool.command, description: 'Run a command' } };
    case 'write':
      return { tool_name: 'write_file', tool_input: { file_path: tool.path, content: tool.content } };
    case 'read':
      return { tool_name: 'read_file', tool_input: { file_path: tool.path } };
    case 'mcp':
      return { tool_name: `mcp_${tool.server}_${tool.name}`, tool_input: tool.input };
    case 'worktree':
      return noWorktreeTool();
  }
}

function responseOf(tool: Tool, { code, output }: Outcome): Payload {
  const shown = output.trim();
  const lines = [
    `Output: ${shown || '(empty)'}`,
    ...(code ? [`Exit Code: ${code}`] : []),
    `Process Group PGID: ${randomInt(1e6)}`,
  ];
  const report = `<untrusted_context>\n${lines.join('\n')}\n</untrusted_context>`;
  return { llmContent: tool.kind === 'shell' ? report : shown, returnDisplay: shown };
}

function payload(session: Session, happening: Happening): Payload | undefined {
  // Nothing marks a sub-agent's calls, or gives a call an id.
  const event = (name: string, fields: Payload): Payload =>
    hookEvent({ ...session, subagentId: undefined }, name, { timestamp: new Date().toISOString(), ...fields });
  const message = (fields: Payload): undefined =>
    transcribe(session.transcript, { id: randomUUID(), type: 'gemini', ...fields });
  const delegation = { tool_name: 'invoke_agent', tool_input: { agent_name: 'generalist', prompt: 'Look around' } };
  switch (happening.kind) {
    case 'opened':
      return event('SessionStart', { source: happening.resumed ? 'resume' : 'startup' });
    case 'prompted':
    case 'continued':
      return event('BeforeAgent', { prompt: happening.text });
    case 'calling':
      return event('BeforeTool', toolFields(happening.tool));
    case 'asking': {
      const { tool } = happening;
      const details = tool.kind === 'shell' ? { type: 'exec', command: tool.command } : { type: 'edit' };
      return event('Notification', { notification_type: 'ToolPermission', message: 'Tool requires approval', details });
    }
    case 'called': {
      const { tool, outcome } = happening;
      return event('AfterTool', { ...toolFields(tool), tool_response: responseOf(tool, outcome) });
    }
    case 'requested': {
      const { model, input, cached, output } = happening;
      const entry = { id: randomUUID(), model, tokens: { input, cached, output: output - 1, thoughts: 1 } };
      // A message is written again as its calls move on.
      message(entry);
      return message({ ...entry, toolCalls: [] });
    }
    case 'subagent-began':
      message({ toolCalls: [{ name: 'invoke_agent', status: 'scheduled' }] });
      return event('BeforeTool', delegation);
    case 'subagent-ended':
      return event('AfterTool', { ...delegation, tool_response: { llmContent: [{ text: 'Finished.' }] } });
    case 'answered':
      message({ content: happening.text });
      return event('AfterAgent', { prompt_response: `I will look first.\n${happening.text}`, stop_hook_active: false });
    case 'closed':
      return event('SessionEnd', { reason: 'exit' });
    default:
      return undefined;
  }
}

function understandGemini(reply: string, { hook_event_name: event }: Payload): Understood {
  const { decision, reason } = JSON.parse(reply.trim() || '{}');
  const { context, halts, next } = understand(reply);
  return event === 'BeforeTool'
    ? { denial: decision === 'deny' ? reason : undefined, halts }
    : { context, halts, next };
}

export const gemini: Client = {
  name: 'gemini',
  entersWorktrees: false,
  hookCommands: (home, sent) => commandsIn(join(home, '.gemini', 'settings.json'), sent),
  payload,
  understand: understandGemini,
};
