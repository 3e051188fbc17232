import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import type { Client, Happening, Payload, Session, Tool } from './client.ts';
import { commandsIn, commonPayload, hookEvent, transcribe, understand } from './common-hooks.ts';

function toolFields(tool: Tool): Payload {
  switch (tool.kind) {
    case 'shell':
      return { tool_name: 'Bash', tool_input: { command: tool.command, description: 'Run a command' } };
    case 'write':
      return { tool_name: 'Write', tool_input: { file_path: tool.path, content: tool.content } };
    case 'read':
      return { tool_name: 'Read', tool_input: { file_path: tool.path } };
    case 'mcp':
      return { tool_name: `mcp__${tool.server}__${tool.name}`, tool_input: tool.input };
    case 'worktree':
      return { tool_name: 'EnterWorktree', tool_input: { name: tool.name } };
  }
}

function payload(session: Session, happening: Happening): Payload | undefined {
  const turn = { prompt_id: session.turnId, permission_mode: 'default' };
  switch (happening.kind) {
    case 'calling':
      return hookEvent(session, 'PreToolUse', {
        ...turn,
        ...toolFields(happening.tool),
        tool_use_id: `toolu_${happening.callId}`,
      });
    case 'asking':
      return hookEvent(session, 'PermissionRequest', { ...turn, ...toolFields(happening.tool) });
    case 'called': {
      const { tool, callId, outcome } = happening;
      const call = { ...turn, ...toolFields(tool), tool_use_id: `toolu_${callId}` };
      if (outcome.code !== 0) {
        const error = `Exit code ${outcome.code}\n${outcome.output}`;
        return hookEvent(session, 'PostToolUseFailure', { ...call, error, is_interrupt: false });
      }
      const response = tool.kind === 'shell' ? { stdout: outcome.output, stderr: '', interrupted: false } : {};
      return hookEvent(session, 'PostToolUse', { ...call, tool_response: response });
    }
    case 'requested': {
      const { model, input, cached, output } = happening;
      const usage = { input_tokens: input - cached, cache_read_input_tokens: cached, output_tokens: output };
      return transcribe(session.transcript, { type: 'assistant', message: { id: randomUUID(), model, usage } });
    }
    case 'idled':
      return hookEvent(session, 'Notification', {
        prompt_id: session.turnId,
        message: 'Claude is waiting for your input',
        notification_type: 'idle_prompt',
      });
    default:
      return commonPayload(session, happening, turn);
  }
}

export const claudeCode: Client = {
  name: 'claude-code',
  entersWorktrees: true,
  hookCommands: (home, sent) => commandsIn(join(home, '.claude', 'settings.json'), sent),
  payload,
  understand,
};
